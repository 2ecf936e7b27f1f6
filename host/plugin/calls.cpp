#include "host/plugin/calls.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/plugin/context.hpp"

namespace scvhost {
namespace {

/// Runs the plugin, then `check` on what it made.
void run(scv_context& context, void* request, const std::function<void()>& check = {}) {
  const Plugin& plugin = *context.instance->plugin;
  context.instance->block.blame([&] {
    context.finish(title_of(plugin), [&] {
      const scv_status status = plugin.run(&host_table, &context, request, plugin.data);
      if (status == SCV_OK && !context.fault && check) check();
      return status;
    });
  });
}

}  // namespace

Value make_field(const Scope& scope, const std::string& name, bool is_complex,
                 std::size_t& components) {
  const auto part = [&](const std::string& label) {
    return scope.graph().symbol({SymbolKind::field, components++, label}, scope.coordinates());
  };
  if (!is_complex) return part(name);
  return {part(name + ".re"), part(name + ".im")};
}

std::size_t highest_order(std::span<const NamedValue> residuals, Value field, std::size_t axis) {
  const std::size_t first = field.re->symbol.index;
  const std::size_t last = field.is_real() ? first : first + 1;
  std::ptrdiff_t highest = 0;
  for (const auto& [name, value] : residuals) {
    for (const Expr leaf : symbols_in(Exprs{value.re, value.im}, SymbolKind::field)) {
      if (leaf->symbol.index < first || leaf->symbol.index > last) continue;
      highest = std::max(highest, std::ranges::count(leaf->symbol.derivative, axis));
    }
  }
  return static_cast<std::size_t>(highest);
}

void trace_equation(const Instance& instance, Setting& setting) {
  scv_context context{&instance, &setting.scope, &setting};
  run(context, nullptr, [&] {
    if (setting.fields.empty()) throw InputError("it has no fields.");
    if (context.term.residuals.empty()) throw InputError("it has no residuals.");
  });
  setting.equation = std::move(context.term.residuals);
}

TracedCondition trace_condition(const Instance& instance, Setting& setting) {
  scv_context context{&instance, &setting.scope, &setting};
  run(context, nullptr);
  return std::move(context.term);
}

TracedActivation trace_activation(const Instance& instance, Graph& graph, bool for_complex) {
  const bool whole = instance.plugin->has(SCV_FLAG_WHOLE);
  if (whole && !for_complex) {
    instance.block.fail(
        "\"{}\" is a function of a complex value, and the network is real. Choose a split "
        "activation, such as ctanh.",
        instance.plugin->name);
  }
  Scope scope(graph);
  scv_context context{&instance, &scope};
  const Value input = whole ? Value(graph.local(0), graph.local(1)) : Value(graph.local(0));
  scv_activation ends{sizeof ends, context.handle_for(input), 0};
  Exprs parts;
  run(context, &ends, [&] {
    const Value output = context.value_of(ends.output);
    parts = whole ? Exprs{output.re, output.im} : Exprs{output.real("a split activation")};
  });
  return {parts, context.initial_parameters};
}

std::vector<double> sample_unit_cube(const Instance& instance, std::size_t dimension,
                                     std::size_t count, std::uint64_t seed, std::uint64_t round) {
  // Poisoned, so that a point which the plugin leaves out is noticed.
  std::vector<double> points(count * dimension, std::numeric_limits<double>::quiet_NaN());
  scv_sampling request{sizeof request, dimension, count, seed, round, points.data()};
  scv_context context{&instance};
  run(context, &request, [&] {
    const auto stray = std::ranges::find_if_not(points, [](double x) { return x >= 0 && x <= 1; });
    if (stray == points.end()) return;
    throw InputError("point {} of {} is unset or outside the unit cube: it has {}.",
                     static_cast<std::size_t>(stray - points.begin()) / dimension, count, *stray);
  });
  return points;
}

std::vector<std::size_t> select_candidates(const Instance& instance,
                                           std::span<const double> residuals, std::size_t count,
                                           std::uint64_t seed, std::uint64_t round) {
  std::vector<std::uint64_t> chosen(count, residuals.size());
  scv_selection request{sizeof request, residuals.size(), count,        seed,
                        round,          residuals.data(), chosen.data()};
  scv_context context{&instance};
  run(context, &request, [&] {
    if (std::ranges::all_of(chosen, [&](std::uint64_t k) { return k < residuals.size(); })) return;
    throw InputError("a choice is unset, or not one of the {} candidates.", residuals.size());
  });
  return {chosen.begin(), chosen.end()};
}

SampleLayout describe_samples(const Instance& instance) {
  scv_sample request{sizeof request};
  scv_context context{&instance};
  SampleLayout layout;
  run(context, &request, [&] {
    if (!context.layout) throw InputError("it did not describe its samples.");
    layout = *context.layout;
  });
  return layout;
}

SolvedSample solve_sample(const Instance& instance, const SampleLayout& layout, std::uint64_t seed,
                          std::uint64_t number) {
  constexpr float poison = std::numeric_limits<float>::quiet_NaN();
  SolvedSample sample{std::vector(layout.input_size(), poison),
                      std::vector(layout.output_size(), poison)};
  scv_sample request{sizeof request, seed, number, sample.input.data(), sample.output.data()};
  const auto require_finite = [&](const std::vector<float>& values, const Names& channels) {
    const auto stray = std::ranges::find_if_not(values, [](float x) { return std::isfinite(x); });
    if (stray == values.end()) return;
    throw InputError("in sample {}, a value of \"{}\" is unset or not finite.", number,
                     channels[static_cast<std::size_t>(stray - values.begin()) % channels.size()]);
  };
  scv_context context{&instance};
  run(context, &request, [&] {
    require_finite(sample.input, layout.inputs);
    require_finite(sample.output, layout.outputs);
  });
  return sample;
}

}  // namespace scvhost
