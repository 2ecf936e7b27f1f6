#include "host/engine/jets.hpp"

#include <algorithm>
#include <set>

#include "host/expr/calculus.hpp"
#include "host/expr/callable.hpp"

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

std::vector<Derivative> channels_for(const std::vector<Derivative>& needed) {
  std::set<Derivative> closed{{}};
  for (const Derivative& derivative : needed) {
    for (const auto& [halves, count] : splits(derivative)) closed.insert(halves.first);
  }
  return {closed.begin(), closed.end()};
}

/// Builds the activation's tapes. Its own locals stand for the value channel and the parameters;
/// further locals are handed out for the other channels, the adjoints and the slopes.
class ActivationJets {
 public:
  ActivationJets(const Activation& activation, const std::vector<Derivative>& channels)
      : graph_(*activation.parts.front().graph), parts_(activation.parts), channels_(channels) {
    for (std::size_t k = 0; k < parts_.size() + activation.initial_parameters.size(); ++k) {
      arguments_.push_back(fresh());
    }
    for (const Derivative& channel : channels_) {
      for (std::size_t p = 0; p < parts_.size(); ++p) {
        z_[channel].push_back(channel.empty() ? arguments_[p] : fresh());
      }
    }
  }

  void write(JetTapes& tapes) {
    Exprs inputs;
    Exprs outputs;
    Exprs adjoints;
    for (const Derivative& channel : channels_) {
      for (std::size_t p = 0; p < parts_.size(); ++p) {
        inputs.push_back(z_.at(channel)[p]);
        outputs.push_back(jet(parts_[p], channel));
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

  /// D^channel f(z), for any function f of the activation's arguments.
  Expr jet(Expr f, const Derivative& channel) {
    if (channel.empty()) return f;
    if (const auto known = jets_.find({f, channel}); known != jets_.end()) return known->second;
    Expr sum = graph_.constant(0);
    for (const auto& [halves, count] : splits({channel.begin(), channel.end() - 1})) {
      Derivative rest = halves.second;
      rest.push_back(channel.back());
      for (std::size_t p = 0; p < parts_.size(); ++p) {
        sum = sum + count *
                        jet(require_derivatives(differentiate(f, arguments_[p])), halves.first) *
                        z_.at(rest)[p];
      }
    }
    return jets_[{f, channel}] = sum;
  }

  /// The local that stands for a slope in the backward tape. Constants need not be kept.
  Expr kept(Expr slope) {
    if (slope.constant()) return slope;
    if (slope->op == Op::neg) return -kept(slope->args[0]);
    if (slope->op == Op::mul && slope->args[0].constant()) {
      return slope->args[0] * kept(slope->args[1]);
    }
    if (!slopes_.contains(slope)) slopes_[slope] = fresh();
    return slopes_.at(slope);
  }

  /// The adjoint of each of `inputs`, from the outputs' `adjoints`.
  Exprs pull_back(const Exprs& inputs, const Exprs& adjoints) {
    std::map<Expr, Expr> sums;
    for (const Expr input : inputs) sums[input] = graph_.constant(0);
    for (std::size_t k = 0; k < adjoints.size(); ++k) {
      const Expr f = parts_[k % parts_.size()];
      for (const auto& [halves, count] : splits(channels_[k / parts_.size()])) {
        const Exprs& targets = halves.first.empty() ? arguments_ : z_.at(halves.first);
        for (std::size_t p = 0; p < targets.size(); ++p) {
          const Expr slope =
              kept(jet(require_derivatives(differentiate(f, arguments_[p])), halves.second));
          sums[targets[p]] = sums[targets[p]] + count * slope * adjoints[k];
        }
      }
    }
    Exprs pulled;
    for (const Expr input : inputs) pulled.push_back(sums.at(input));
    return pulled;
  }

  Graph& graph_;
  const Exprs& parts_;
  const std::vector<Derivative>& channels_;
  std::size_t locals_ = 0;
  Exprs arguments_;
  std::map<Derivative, Exprs> z_;
  std::map<std::pair<Expr, Derivative>, Expr> jets_;
  std::map<Expr, Expr> slopes_;
};

}  // namespace

JetTapes make_activation_tapes(const Activation& activation,
                               const std::vector<Derivative>& needed) {
  JetTapes tapes{.channels = channels_for(needed)};
  ActivationJets(activation, tapes.channels).write(tapes);
  return tapes;
}

JetTapes make_jet_tapes(const Network& network, const std::vector<Derivative>& needed) {
  JetTapes tapes = make_activation_tapes(network.activation, needed);
  Exprs arguments;
  for (std::size_t k = 0; k < network.arguments; ++k) {
    arguments.push_back(network.features.front().graph->local(k));
  }
  Exprs features;
  for (const Derivative& channel : tapes.channels) {
    for (const Expr feature : network.features) {
      features.push_back(differentiate(feature, arguments, channel));
    }
  }
  tapes.embed = make_tape(arguments, features);

  return tapes;
}

}  // namespace scvhost
