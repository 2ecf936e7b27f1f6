#include "host/engine/program.hpp"

#include <algorithm>
#include <iterator>

#include "host/expr/calculus.hpp"
#include "host/expr/callable.hpp"

namespace scvhost {
namespace {

/// The position of `item`, which is added if it is new.
template <typename Item>
std::size_t position_in(std::vector<Item>& items, const Item& item) {
  const auto position = static_cast<std::size_t>(std::ranges::find(items, item) - items.begin());
  if (position == items.size()) items.push_back(item);
  return position;
}

/// Groups the network symbols into probes, and adds the probes' arguments to `columns`.
void add_probes(TermProgram& term, std::span<const Network> networks, const Exprs& readings,
                std::map<Site, Blends> blends, Exprs& columns) {
  std::vector<Site> sites;
  std::map<std::size_t, std::vector<Derivative>> needed;
  for (const Expr reading : readings) {
    const std::size_t probe = position_in(sites, site_of(reading));
    needed[probe].push_back(reading->symbol.derivative);
    term.readings.push_back({probe, 0, reading->symbol.output});
  }
  for (const Site& site : sites) {
    const auto& [network, arguments] = site;
    Probe probe{
        network, {}, make_jet_tapes(networks[network], needed[term.probes.size()], blends[site])};
    for (const Expr argument : arguments) probe.arguments.push_back(position_in(columns, argument));
    term.probes.push_back(std::move(probe));
  }
  for (std::size_t k = 0; k < readings.size(); ++k) {
    Reading& reading = term.readings[k];
    reading.channel =
        position_in(term.probes[reading.probe].tapes.channels, readings[k]->symbol.derivative);
  }
}

}  // namespace

Program::Program(std::vector<Network> all_networks, std::size_t constants)
    : networks(std::move(all_networks)), layout(lay_out(networks, constants)) {}

void Program::add_term(std::span<const Expr> point, Exprs residuals, bool derivatives) {
  Graph& graph = *point.front().graph;
  TermProgram term{.residuals = residuals.size()};
  const auto blends = derivatives ? blend_derivatives(residuals) : std::map<Site, Blends>();
  const Exprs readings = symbols_in(residuals, SymbolKind::network);
  Exprs variables;
  for (std::size_t k = 0; k < constants(); ++k) {
    variables.push_back(graph.symbol({SymbolKind::trained, k}));
  }
  variables.insert(variables.end(), readings.begin(), readings.end());

  Exprs outputs = residuals;
  for (std::size_t r = 0; derivatives && r < residuals.size(); ++r) {
    for (std::size_t v = 0; v < variables.size(); ++v) {
      const Expr partial = differentiate(residuals[r], variables[v]);
      if (partial.is(0)) continue;
      term.partials.push_back({r, v});
      outputs.push_back(partial);
    }
  }

  std::ranges::for_each(outputs, require_derivatives);

  Exprs inputs = parts_free_of(outputs, {SymbolKind::network, SymbolKind::trained});
  add_probes(term, networks, readings, blends, inputs);
  term.prepare = make_tape(point, inputs);

  for (std::size_t r = 0; r < residuals.size(); ++r) inputs.push_back(graph.local(r));
  inputs.insert(inputs.end(), variables.begin(), variables.end());
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    const std::size_t r = k < residuals.size() ? k : term.partials[k - residuals.size()].residual;
    // Not simplified, which could take a fixed part to pieces.
    outputs[k] = graph.intern({Op::mul, {graph.local(r), outputs[k]}});
  }
  term.value = make_tape(inputs, std::span(outputs).first(residuals.size()));
  term.linearised = make_tape(inputs, outputs);
  terms.push_back(std::move(term));
}

Columns make_batch(const TermProgram& term, const Columns& points, Columns row_scales) {
  Columns batch = evaluate(term.prepare, points, row_count(points));
  std::ranges::move(row_scales, std::back_inserter(batch));
  return batch;
}

}  // namespace scvhost
