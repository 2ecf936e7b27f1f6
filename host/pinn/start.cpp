#include "host/pinn/start.hpp"

#include <fmt/ranges.h>

#include "host/expr/print.hpp"
#include "host/model/model_file.hpp"

namespace scvhost {
namespace {

/// Expressions of different graphs can be compared only as text.
Names as_text(const Exprs& exprs) {
  Names texts;
  for (const Expr expr : exprs) texts.push_back(to_formula(expr, {}, true));
  return texts;
}

void require_same(bool same, std::string_view what) {
  if (!same) throw InputError("that run does not fit this manifest: they differ in {}.", what);
}

void require_fit(const std::vector<Network>& theirs, const std::vector<Network>& ours) {
  require_same(theirs.size() == ours.size(), "the number of regions or unknown fields");
  for (std::size_t n = 0; n < ours.size(); ++n) {
    const Network& a = theirs[n];
    const Network& b = ours[n];
    require_same(a.is_complex == b.is_complex, "network.type");
    require_same(a.outputs == b.outputs, "the number of fields");
    require_same(as_text(a.activation.parts) == as_text(b.activation.parts), "network.activation");
    require_same(a.arguments == b.arguments && as_text(a.features) == as_text(b.features),
                 "the network's inputs (periodic coordinates, or the embedding and its seed)");
  }
}

Snapshot fitting_snapshot(const std::filesystem::path& file, bool widths_are_given,
                          const Problem& problem, const Settings& settings) {
  const Model model = load_model(file, problem.graph->callables);
  if (model.windows.size() > 1)
    throw InputError("that run has {} time windows, and so no one network.", model.windows.size());
  const Window& window = model.windows.front();
  State state;
  for (const auto& [name, array] : load_checkpoint(file).arrays) {
    if (name.starts_with("task.result.")) state[name] = to_tensor(array.values);
  }
  if (state.empty()) throw InputError("that model has no checkpoint.");
  Snapshot snapshot = load_snapshot(nested(state, "task.result"));

  require_same(names_of(model.domain.coordinates) == names_of(problem.domain.coordinates),
               "the coordinates");
  require_same(snapshot.scales.components.size() == problem.components, "the number of fields");
  require_same(!widths_are_given || snapshot.hidden == settings.network.hidden,
               fmt::format("network.hidden, which was {}", snapshot.hidden));
  const Approximation ours(problem, settings, snapshot.hidden, snapshot.scales);
  require_fit(window.networks, ours.networks);

  // A trained constant of zero stands for the guess.
  const std::size_t first = ours.layout.first_constant;
  snapshot.parameters.resize(first);
  snapshot.parameters.resize(ours.layout.size);
  const Quantities quantities = ours.window({}).regions.front();
  for (std::size_t k = 0; k < problem.constants.size(); ++k) {
    const std::string& name = problem.constants[k].name;
    const auto theirs = position_of(name, model.constants);
    if (theirs &&
        as_text({window.regions.front().at(name).re}) == as_text({quantities.at(name).re}))
      snapshot.parameters[first + k] = window.parameters.at(first + *theirs);
  }
  return snapshot;
}

}  // namespace

std::optional<Snapshot> read_start(const Entry& manifest, const Problem& problem,
                                   const Settings& settings) {
  const Entry entry = manifest["start_from"];
  if (!entry) return std::nullopt;
  const Entry hidden = manifest["network"]["hidden"];
  return entry.blame([&] {
    return fitting_snapshot(model_file_of(entry.path()),
                            !hidden.is_text() || hidden.text() != "auto", problem, settings);
  });
}

}  // namespace scvhost
