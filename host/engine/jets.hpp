// Derivatives travel forward through a network, beside the value.
//
// A jet is a quantity together with some of its derivatives by the network's arguments, one
// channel each. A layer is linear, so it treats every channel alike, but for adding the bias to
// the value alone. An activation a = f(z) mixes them, by Leibniz's rule on D_k a = f'(z) D_k z:
//
//     D^(α+k) f(z) = Σ over β <= α of  binom(α, β) D^β f'(z) · D^(α+k-β) z
//
// which needs the jet of f'(z), and so on down. That same jet, the slopes, is all that the
// backward pass needs, since
//
//     ∂(D^α f(z)) / ∂(D^β z) = binom(α, β) D^(α-β) f'(z).
//
// With a sum over the arguments of f, both hold for a function of a whole complex value too, and
// for trained parameters, which are arguments whose derivatives are zero.
#pragma once

#include <vector>

#include "host/engine/blends.hpp"
#include "host/expr/tape.hpp"
#include "host/model/network.hpp"

namespace scvhost {

/// The tapes that carry one set of channels through one network. The activation's tapes apply to
/// one unit: a row if it is split, and a neuron's two rows (two parts) if not.
struct JetTapes {
  /// The value first. With each derivative come all the lower ones inside it. Blended derivatives
  /// have none of their own.
  std::vector<Derivative> channels;
  std::size_t slopes = 0;

  /// [argument] to [channel][feature]
  Tape embed;
  /// z as [channel][part], then [parameter], to a as [channel][part]
  Tape activate;
  /// The same, to a and then [slope]
  Tape activate_with_slopes;
  /// The adjoint of a, then [slope], to the adjoint of z and then that of [parameter]
  Tape pull_back;
};

/// All but `embed`.
JetTapes make_activation_tapes(const Activation& activation, const std::vector<Derivative>& needed,
                               const Blends& blends = {});

JetTapes make_jet_tapes(const Network& network, const std::vector<Derivative>& needed,
                        const Blends& blends);

}  // namespace scvhost
