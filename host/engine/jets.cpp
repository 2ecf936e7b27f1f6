#include "host/engine/jets.hpp"

#include <algorithm>
#include <set>

#include "host/expr/calculus.hpp"
#include "host/expr/callable.hpp"
#include "host/expr/simplify.hpp"

namespace scvhost {
namespace {

/// (β, α - β) to binom(α, β), for every β <= α.
std::map<std::pair<Derivative, Derivative>, double> splits(const Derivative& whole) {
  std::map<std::pair<Derivative, Derivative>, double> counts;
  for (std::size_t subset = 0; subset < (std::size_t{1} << whole.size()); ++subset) {
    std::pair<Derivative, Derivative> halves;
    for (std::size_t k = 0; k < whole.size(); ++k) {
      ((subset >> k & 1) != 0 ? halves.first : halves.second).push_back(whole[k]);
    }
    ++counts[halves];
  }
  return counts;
}

std::vector<Derivative> channels_for(std::vector<Derivative> needed, const Blends& blends) {
  for (const auto& [derivative, blend] : blends) needed.push_back(derivative);
  std::set<Derivative> closed{{}};
  for (const Derivative& derivative : needed) {
    for (const auto& [halves, count] : splits(derivative)) {
      if (!blends.contains(halves.first)) closed.insert(halves.first);
    }
  }
  return {closed.begin(), closed.end()};
}

/// The derivatives whose sum a channel carries, with their shares.
std::map<Derivative, double> carried_by(const Derivative& channel, const Blends& blends) {
  std::map<Derivative, double> shares{{channel, 1}};
  for (const auto& [derivative, blend] : blends) {
    if (blend.channel == channel) shares[derivative] = blend.share;
  }
  return shares;
}

/// Builds the activation's tapes. Its own locals stand for the value channel and the parameters;
/// further locals are handed out for the other channels, the adjoints and the slopes. Only the sum
/// of a blend matters, so all of it is put down to the channel's own derivative.
class ActivationJets {
 public:
  ActivationJets(const Activation& activation, const std::vector<Derivative>& channels,
                 const Blends& blends)
      : graph_(*activation.parts.front().graph),
        parts_(activation.parts),
        channels_(channels),
        blends_(blends) {
    for (std::size_t k = 0; k < parts_.size() + activation.initial_parameters.size(); ++k) {
      arguments_.push_back(fresh());
    }
    for (const Derivative& channel : channels_) {
      for (std::size_t p = 0; p < parts_.size(); ++p) {
        z_[channel].push_back(channel.empty() ? arguments_[p] : fresh());
      }
    }
    for (const auto& [derivative, blend] : blends)
      z_[derivative].assign(parts_.size(), graph_.constant(0));
  }

  void write(JetTapes& tapes) {
    Exprs inputs;
    Exprs outputs;
    Exprs adjoints;
    for (const Derivative& channel : channels_) {
      for (std::size_t p = 0; p < parts_.size(); ++p) {
        inputs.push_back(z_.at(channel)[p]);
        Expr& sum = outputs.emplace_back(graph_.constant(0));
        for (const auto& [derivative, share] : carried_by(channel, blends_))
          sum = sum + share * jet(parts_[p], derivative);
        adjoints.push_back(fresh());
      }
    }
    inputs.insert(inputs.end(), arguments_.begin() + std::ssize(parts_), arguments_.end());
    tapes.activate = make_tape(inputs, outputs);

    const Exprs pulled = pull_back(inputs, adjoints);
    for (const auto& [slope, stand_in] : slopes_) {
      outputs.push_back(slope);
      adjoints.push_back(stand_in);
    }
    tapes.slopes = slopes_.size();
    tapes.activate_with_slopes = make_tape(inputs, outputs);
    tapes.pull_back = make_tape(adjoints, pulled);
  }

 private:
  Expr fresh() { return graph_.local(locals_++); }

  Expr slope_of(Expr f, std::size_t argument) const {
    return require_derivatives(differentiate(f, arguments_[argument]));
  }

  /// D^channel f(z), for any function f of the activation's arguments.
  Expr jet(Expr f, const Derivative& channel) {
    if (channel.empty()) return f;
    if (const auto known = jets_.find({f, channel}); known != jets_.end()) return known->second;
    Expr sum = graph_.constant(0);
    for (const auto& [halves, count] : splits({channel.begin(), channel.end() - 1})) {
      Derivative rest = halves.second;
      rest.push_back(channel.back());
      for (std::size_t p = 0; p < parts_.size(); ++p) {
        sum = sum + count * jet(slope_of(f, p), halves.first) * z_.at(rest)[p];
      }
    }
    return jets_[{f, channel}] = sum;
  }

  /// The local that stands for a slope in the backward tape. Constants need not be kept.
  Expr kept(Expr slope) {
    if (slope.constant()) return slope;
    const auto [factor, rest] = as_multiple(slope);
    if (!slopes_.contains(rest)) slopes_[rest] = fresh();
    return factor * slopes_.at(rest);
  }

  /// The derivative of a channel of f(z) by each input.
  std::map<Expr, Expr> slopes_of(Expr f, const Derivative& channel) {
    std::map<Expr, Expr> slopes;
    for (const auto& [derivative, share] : carried_by(channel, blends_)) {
      for (const auto& [halves, count] : splits(derivative)) {
        if (blends_.contains(halves.first)) continue;
        const Exprs& inputs = halves.first.empty() ? arguments_ : z_.at(halves.first);
        for (std::size_t p = 0; p < inputs.size(); ++p) {
          Expr& sum = slopes.try_emplace(inputs[p], graph_.constant(0)).first->second;
          sum = sum + share * count * jet(slope_of(f, p), halves.second);
        }
      }
    }
    return slopes;
  }

  /// The adjoint of each of `inputs`, from the outputs' `adjoints`.
  Exprs pull_back(const Exprs& inputs, const Exprs& adjoints) {
    std::map<Expr, Expr> sums;
    for (const Expr input : inputs) sums[input] = graph_.constant(0);
    for (std::size_t k = 0; k < adjoints.size(); ++k) {
      for (const auto& [input, slope] :
           slopes_of(parts_[k % parts_.size()], channels_[k / parts_.size()]))
        sums[input] = sums[input] + kept(slope) * adjoints[k];
    }
    Exprs pulled;
    for (const Expr input : inputs) pulled.push_back(sums.at(input));
    return pulled;
  }

  Graph& graph_;
  const Exprs& parts_;
  const std::vector<Derivative>& channels_;
  const Blends& blends_;
  std::size_t locals_ = 0;
  Exprs arguments_;
  std::map<Derivative, Exprs> z_;
  std::map<std::pair<Expr, Derivative>, Expr> jets_;
  std::map<Expr, Expr> slopes_;
};

}  // namespace

JetTapes make_activation_tapes(const Activation& activation, const std::vector<Derivative>& needed,
                               const Blends& blends) {
  JetTapes tapes{.channels = channels_for(needed, blends)};
  ActivationJets(activation, tapes.channels, blends).write(tapes);
  return tapes;
}

JetTapes make_jet_tapes(const Network& network, const std::vector<Derivative>& needed,
                        const Blends& blends) {
  JetTapes tapes = make_activation_tapes(network.activation, needed, blends);
  Exprs arguments;
  for (std::size_t k = 0; k < network.arguments; ++k) {
    arguments.push_back(network.features.front().graph->local(k));
  }
  Exprs features;
  for (const Derivative& channel : tapes.channels) {
    for (const Expr feature : network.features) {
      Expr& sum = features.emplace_back(feature.graph->constant(0));
      for (const auto& [derivative, share] : carried_by(channel, blends))
        sum = sum + share * differentiate(feature, arguments, derivative);
    }
  }
  tapes.embed = make_tape(arguments, features);
  return tapes;
}

}  // namespace scvhost
