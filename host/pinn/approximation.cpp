#include "host/pinn/approximation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <scv/random.hpp>

#include "host/expr/calculus.hpp"
#include "host/expr/tape.hpp"
#include "host/pinn/evaluator.hpp"
#include "host/pinn/steering.hpp"

namespace scvhost {
namespace {

/// The constant as a function of an unbounded number, which starts at zero and moves by about one.
Expr bounded(const UnknownConstant& constant, Expr trained) {
  const auto& [name, guess, min, max] = constant;
  if (min && max) {
    const double half = (*max - *min) / 2;
    return (*min + half) +
           half * apply(Op::tanh, {std::atanh((guess - *min) / half - 1) + trained});
  }
  if (const auto bound = min ? min : max)
    return *bound + (guess - *bound) * apply(Op::exp, {trained});
  return guess + (guess == 0 ? 1 : std::abs(guess)) * trained;
}

}  // namespace

std::uint64_t seed_for(std::uint64_t seed, Purpose purpose, std::uint64_t index) {
  return scv::Random(scv::Random(seed, static_cast<std::uint64_t>(purpose)).bits(), index).bits();
}

Approximation::Approximation(const Problem& problem, const Settings& settings,
                             std::vector<std::size_t> widths, Scales field_scales)
    : hidden(std::move(widths)),
      scales(std::move(field_scales)),
      problem_(problem),
      settings_(settings),
      graph_(empty_like(*problem.graph)),
      coordinates_(copy_into(*graph_, problem.coordinates())),
      sources_(problem.components),
      components_(problem.components),
      imaginary_parts_(problem.components, graph_->constant(0)) {
  for (std::size_t region = 0; region < problem.regions.size(); ++region) {
    std::vector<const Field*> fields;
    for (const Field& field : problem.fields) {
      if (field.region == region) fields.push_back(&field);
    }
    add_network(fields);
  }
  for (const Field& field : problem.fields) {
    if (!field.region) add_network({&field});
  }
  for (const UnknownConstant& constant : problem.constants) {
    constants_.push_back(
        bounded(constant, graph_->symbol({SymbolKind::trained, constants_.size()})));
  }
  layout = lay_out(networks, constants_.size());
}

void Approximation::add_network(const std::vector<const Field*>& fields) {
  Graph& graph = *graph_;
  const NetworkSettings& chosen = settings_.network;
  Exprs arguments;
  std::vector<bool> periodic;
  std::vector<double>& frequencies = frequencies_.emplace_back();
  for (const std::size_t k : fields.front()->arguments) {
    const auto& [name, min, max] = problem_.domain.coordinates[k];
    Expr x = coordinates_[k];
    double end = max;
    const auto region = fields.front()->region;
    const bool is_space = std::ranges::contains(problem_.domain.space, k);
    for (const Interval gap : region&& is_space ? problem_.domain.gaps_in(*region) : Intervals()) {
      const double added = std::max(0.0, scales.least_gap * (max - min) - gap.width());
      x = x + added * apply(Op::less, {graph.constant(gap.middle()), coordinates_[k]});
      end += added;
    }
    arguments.push_back(2 / (end - min) * (x - (min + end) / 2));
    periodic.push_back(problem_.periodic[k]);
    // The circle that a periodic coordinate becomes is already one wave long.
    const double radians =
        scales.wavenumbers[k] * (max - min) / 2 / (periodic.back() ? std::numbers::pi : 1);
    frequencies.insert(frequencies.end(), periodic.back() ? 2 : 1,
                       chosen.frequencies[k].value_or(first_layer_frequency(radians)));
  }
  Network network{
      chosen.is_complex,
      arguments.size(),
      with_fourier_features(plain_features(graph, periodic), chosen.fourier_features,
                            chosen.fourier_scale,
                            seed_for(settings_.seed, Purpose::embedding, networks.size())),
      hidden,
      0,
      chosen.activation};
  network.activation.parts = copy_into(graph, chosen.activation.parts);
  frequencies.resize(network.features.size(), 1);
  for (const Field* field : fields)
    network.outputs += chosen.is_complex ? 1 : field->parts().size();

  const auto output = [&](std::size_t row) {
    return graph.symbol({SymbolKind::network, networks.size(), "", row}, arguments);
  };
  std::size_t neuron = 0;
  for (const Field* field : fields) {
    const Exprs parts = field->parts();
    for (std::size_t p = 0; p < parts.size(); ++p) {
      const std::size_t c = parts[p]->symbol.index;
      const auto [offset, size] = scales.components[c];
      sources_[c] = chosen.is_complex
                        ? Source{networks.size(), neuron, neuron + p * network.outputs}
                        : Source{networks.size(), neuron + p, neuron + p};
      components_[c] =
          offset + size / (settings_.automatic ? field->gain : 1) * output(sources_[c].row);
      if (chosen.is_complex && parts.size() == 1 && field->region)
        imaginary_parts_[c] = size * output(neuron + network.outputs);
    }
    neuron += chosen.is_complex ? 1 : parts.size();
  }
  networks.push_back(std::move(network));
}

Expr Approximation::lower(Expr expr, Ansatz ansatz) const {
  if (ansatz == Ansatz::applied) expr = problem_.through_ansatz(expr);
  return substitute(substitute_fields(copy_into(*graph_, expr), coordinates_, components_),
                    SymbolKind::unknown, constants_);
}

Exprs Approximation::symbols_of(const Term& term) const {
  return copy_into(*graph_, problem_.symbols_of(term));
}

Expr Approximation::imaginary_residual(Expr residual) const {
  const Expr linear = linear_terms(copy_into(*graph_, residual));
  return substitute(substitute_fields(linear, coordinates_, imaginary_parts_), SymbolKind::unknown,
                    constants_);
}

std::pair<double, double> Approximation::constant_and_slope(std::size_t constant,
                                                            double trained) const {
  const Expr symbol = graph_->symbol({SymbolKind::trained, constant});
  const Expr value = constants_[constant];
  const Columns both =
      evaluate(Exprs{symbol}, Exprs{value, differentiate(value, symbol)}, {{trained}});
  return {both[0][0], both[1][0]};
}

std::vector<double> Approximation::initial_parameters() const {
  std::vector<double> parameters(layout.size);
  for (std::size_t n = 0; n < networks.size(); ++n) {
    initialise(networks[n], layout.networks[n], frequencies_[n],
               seed_for(settings_.seed, Purpose::weights, layout.size + n), parameters);
  }
  return parameters;
}

std::vector<double> Approximation::carried_over(const Approximation& earlier,
                                                std::span<const double> parameters) const {
  std::vector<double> result = initial_parameters();
  for (std::size_t n = 0; n < networks.size(); ++n)
    widen(earlier.layout.networks[n], parameters, layout.networks[n], result);
  std::ranges::copy(parameters.subspan(earlier.layout.first_constant),
                    result.data() + layout.first_constant);
  for (std::size_t c = 0; c < sources_.size(); ++c) {
    const auto [network, neuron, row] = sources_[c];
    const FieldScale old = earlier.scales.components[c];
    const auto [offset, size] = scales.components[c];
    const Layer& last = layout.networks[network].back();
    result[last.bias + row] =
        result[last.bias + row] * (old.size / size) + (old.offset - offset) / size;
    if (row != neuron) continue;  // An imaginary part shares the weights of the real part
    for (const WeightBlock& block : last.blocks) {
      for (double& weight :
           std::span(result).subspan(block.offset + neuron * block.columns, block.columns))
        weight *= old.size / size;
    }
  }
  return result;
}

Trial Approximation::trial(std::vector<double> parameters, Ansatz ansatz) const {
  return
      [own = Approximation(problem_, settings_, hidden, scales), ansatz,
       parameters = std::move(parameters)](const Term& term, Exprs exprs, const Columns& points) {
        for (Expr& expr : exprs) expr = own.lower(expr, ansatz);
        return Evaluator(own.networks, own.constants_.size(), own.symbols_of(term), exprs)(
            points, parameters);
      };
}

Window Approximation::window(std::vector<double> parameters) const {
  const Domain& domain = problem_.domain;
  Window window{graph_, domain.time ? domain.coordinates[*domain.time].max : 0, networks,
                constants_.size(), std::move(parameters)};
  const Scope built_in = domain.make_scope(*problem_.graph);
  for (const Setting& setting : problem_.regions) {
    Scope scope = setting.scope;
    Quantities& quantities = window.regions.emplace_back();
    for (const std::string& name : scope.names()) {
      if (!built_in.has(name))
        quantities[name] = scope.value_of(name).map([&](Expr part) { return lower(part); });
    }
  }
  return window;
}

}  // namespace scvhost
