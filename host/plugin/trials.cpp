#include "host/plugin/trials.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <scv/random.hpp>

#include "host/expr/calculus.hpp"
#include "host/expr/tape.hpp"
#include "host/plugin/calls.hpp"
#include "host/plugin/functions.hpp"

namespace scvhost {
namespace {

constexpr std::size_t trial_points = 64;

const std::vector<Names> usual_domains = {
    {"x", "t"}, {"x", "y", "t"}, {"x", "y", "z", "t"}, {"x"}, {"x", "y"}, {"x", "y", "z"}, {"t"}};

void require_same(bool same) {
  if (!same) throw InputError("two calls with the same arguments gave different results.");
}

/// JSON for a required option that the hints leave out. `word` is a field or a coordinate.
std::string stand_in(const Option& option, std::string_view word) {
  switch (option.type) {
    case SCV_OPTION_FLAG: return "false";
    case SCV_OPTION_TEXT:
    case SCV_OPTION_TEXTS:
    case SCV_OPTION_RESIDUALS: return fmt::format("\"{}\"", word);
    case SCV_OPTION_VALUES: return fmt::format("{{\"{}\": 1}}", word);
    default: return "1";
  }
}

Instance trial_instance(const Plugin& plugin, const Registry& registry, const TrialHints& hints,
                        std::string_view word = "u") {
  Names settings = hints.settings;
  std::erase_if(settings, [&](const std::string& setting) {
    return !position_of(setting.substr(0, setting.find_first_of(".=")), names_of(plugin.options));
  });
  const Entry block = parse_manifest("{}", "options", settings);
  block["type"].or_text(plugin.name);
  for (const Option& option : plugin.options) {
    if (option.fallback.empty()) block[option.name].or_json(stand_in(option, word));
  }
  return instantiate(registry, plugin.kind, block);
}

/// The parts of the residuals that an equation or a condition gives.
Exprs trace_term(const Instance& instance, Graph& graph, const Names& coordinates,
                 const Names& fields) {
  Setting setting{Scope(graph, coordinates, position_of("t", coordinates)),
                  std::vector<Range>(coordinates.size(), {0, 1})};
  std::vector<NamedValue> residuals;
  if (instance.plugin->kind == Kind::equation) {
    trace_equation(instance, setting);
    residuals = setting.equation;
  } else {
    for (const std::string& name : fields) {
      const Value field = make_field(setting.scope, name, false, setting.components);
      setting.scope.declare(name, field);
      setting.fields.push_back({name, field});
      setting.equation.push_back({name, call(setting.scope, "laplacian", {&field, 1})});
    }
    residuals = trace_condition(instance, setting).residuals;
  }
  Exprs parts;
  for (const auto& [name, value] : residuals) parts.insert(parts.end(), {value.re, value.im});
  return parts;
}

std::string try_term(const Plugin& plugin, const Registry& registry, const TrialHints& hints) {
  Graph graph;
  graph.callables = functions_of(registry);
  std::string refusal;
  for (const Names& domain : hints.domain.empty() ? usual_domains : std::vector(1, hints.domain)) {
    for (const std::string& word : {hints.fields.front(), domain.front()}) {
      const Instance instance = trial_instance(plugin, registry, hints, word);
      Exprs parts;
      try {
        parts = trace_term(instance, graph, domain, hints.fields);
      } catch (const InputError& error) {
        if (refusal.empty()) refusal = error.what();
        continue;
      }
      // Equal expressions are one node of the graph.
      require_same(parts == trace_term(instance, graph, domain, hints.fields));
      return fmt::format("{} residual{} on {}; repeats", parts.size() / 2,
                         parts.size() == 2 ? "" : "s", listed(domain));
    }
  }
  throw InputError("{} If the trial is at fault, use --set, --domain or --fields.", refusal);
}

/// Compares `slopes` with central differences of `function` by argument k, wherever that is finite.
/// The difference between two step sizes estimates their own error, which excuses kinks.
void require_derivative(const std::function<Column(const Columns&)>& function, const Column& slopes,
                        const Columns& points, std::size_t k, std::string_view what) {
  const auto step = [&](std::size_t n) { return 1e-5 * std::abs(points[k][n]); };
  const auto moved = [&](double steps) {
    Columns there = points;
    for (std::size_t n = 0; n < slopes.size(); ++n) there[k][n] += steps * step(n);
    return function(there);
  };
  const Column above = moved(1), below = moved(-1), far_above = moved(2), far_below = moved(-2);
  for (std::size_t n = 0; n < slopes.size(); ++n) {
    const double near = (above[n] - below[n]) / (2 * step(n));
    const double far = (far_above[n] - far_below[n]) / (4 * step(n));
    const double tolerance =
        10 * std::abs(near - far) + 1e-6 * std::abs(near) + 1e-12 * std::abs(above[n]) / step(n);
    if (!std::isfinite(tolerance) || std::abs(slopes[n] - near) <= tolerance) continue;
    Column point;
    for (const Column& column : points) point.push_back(column[n]);
    throw InputError("{} is {:.7g} at ({:.7g}), where finite differences give {:.7g}.", what,
                     slopes[n], fmt::join(point, ", "), near);
  }
}

Column scattered(double from, double to, scv::Random& random) {
  Column column(trial_points);
  std::ranges::generate(column, [&] { return std::lerp(from, to, random.uniform()); });
  return column;
}

bool is_finite(double value) { return std::isfinite(value); }

std::string try_activation(const Instance& instance, const Registry& registry) {
  Graph graph;
  graph.callables = functions_of(registry);
  const auto [parts, parameters] = trace_activation(instance, graph);
  require_same(parts == trace_activation(instance, graph).parts);
  scv::Random random(0, 0);
  Columns points;
  while (points.size() < parts.size()) points.push_back(scattered(-4, 4, random));
  for (const double parameter : parameters) points.emplace_back(trial_points, parameter);
  Exprs locals;
  while (locals.size() < points.size()) locals.push_back(graph.local(locals.size()));
  for (const Expr part : parts) {
    const auto value = [&](const Columns& at) { return evaluate(locals, {&part, 1}, at)[0]; };
    if (!std::ranges::all_of(value(points), is_finite))
      throw InputError("it is not finite everywhere between -4 and 4.");
    for (std::size_t k = 0; k < locals.size(); ++k) {
      require_derivative(value, evaluate(locals, Exprs{differentiate(part, locals[k])}, points)[0],
                         points, k, "its derivative");
    }
  }
  return "finite; repeats; derivatives agree with finite differences";
}

void try_points(const Instance& instance, std::size_t count) {
  for (const std::size_t dimension : {1, 2, 3, 4}) {
    const auto draw = [&](std::uint64_t round) {
      return sample_unit_cube(instance, dimension, count, 1, round);
    };
    const Column first = draw(0), second = draw(1);
    require_same(first == draw(0) && second == draw(1));
    if (first == second) throw InputError("round 1 gives the same points as round 0.");
  }
}

void try_choices(const Instance& instance, std::size_t count) {
  scv::Random random(0, 0);
  for (const double largest : {0.0, 1.0}) {
    Column residuals(8 * count);
    std::ranges::generate(residuals, [&] { return largest * random.uniform(); });
    const auto choose = [&] { return select_candidates(instance, residuals, count, 1, 0); };
    const std::vector<std::size_t> chosen = choose();
    require_same(chosen == choose());
  }
}

std::string try_sampler(const Instance& instance) {
  const auto attempt = instance.plugin->has(SCV_FLAG_ADAPTIVE) ? try_choices : try_points;
  for (const std::size_t count : {1000, 7, 1}) attempt(instance, count);
  return "every output is set and in range; repeats";
}

bool same_bits(const Column& a, const Column& b) {
  return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

/// Each derivative beyond `known`, against finite differences of the one before it.
void try_derivatives(const Callable& function, const Columns& points, const Derivative& known) {
  // One more than a formula may take of a field, for training.
  if (known.size() == std::min(function.highest_derivative, max_order + 1)) return;
  for (std::size_t k = known.empty() ? 0 : known.back(); k < points.size(); ++k) {
    if (function.arguments[k].range != Callable::Range::varying) continue;
    Derivative next = known;
    next.push_back(k);
    Names by;
    for (const std::size_t j : next) by.push_back(function.arguments[j].name);
    require_derivative([&](const Columns& at) { return function.evaluate(known, at); },
                       function.evaluate(next, points), points, k,
                       fmt::format("its derivative by {}", fmt::join(by, ", ")));
    try_derivatives(function, points, next);
  }
}

std::string try_function(const Plugin& plugin, const Callable& function) {
  scv::Random random(0, 0);
  Columns points;
  const Entry typical = parse_manifest("{}", "typical values");
  for (const Option& option : plugin.options) {
    const double value =
        typical[option.name].or_json(option.fallback.empty() ? "1" : option.fallback).number();
    const double reach = option.type != SCV_OPTION_FORMULA ? 0 : (value == 0 ? 1 : value / 2);
    points.push_back(reach == 0 ? Column(trial_points, value)
                                : scattered(value - reach, value + reach, random));
  }
  const Column values = function.evaluate({}, points);
  if (std::ranges::none_of(values, is_finite))
    throw InputError("it is nowhere finite around its arguments' typical values.");
  const auto one_by_one = [&] {
    Column singles;
    for (std::size_t n = 0; n < trial_points; ++n)
      singles.push_back(function.evaluate({}, take_rows(points, {n}))[0]);
    return singles;
  };
  auto elsewhere = std::async(std::launch::async, one_by_one);
  require_same(same_bits(values, one_by_one()) && same_bits(values, elsewhere.get()));
  try_derivatives(function, points, {});
  return "repeats in any batch and thread; derivatives agree with finite differences";
}

std::string try_dataset(const Instance& instance) {
  const SampleLayout layout = describe_samples(instance);
  require_same(layout == describe_samples(instance));
  const auto solve = [&](std::uint64_t seed, std::uint64_t number) {
    return solve_sample(instance, layout, seed, number);
  };
  const SolvedSample first = solve(1, 0), second = solve(1, 1);
  auto elsewhere = std::async(std::launch::async, solve, 1, 0);
  require_same(second == solve(1, 1) && first == elsewhere.get());
  if (first == second) throw InputError("samples 0 and 1 are the same.");
  if (first == solve(2, 0)) throw InputError("two seeds give the same sample.");
  return "every value is set and finite; repeats in any order and thread; samples and seeds differ";
}

}  // namespace

std::string try_plugin(const Plugin& plugin, const Registry& registry, const TrialHints& hints) {
  if (plugin.help.empty()) throw InputError("it has no help text.");
  for (const Option& option : plugin.options) {
    if (option.help.empty()) throw InputError("the option \"{}\" has no help text.", option.name);
  }
  switch (plugin.kind) {
    case Kind::activation: return try_activation(trial_instance(plugin, registry, hints), registry);
    case Kind::sampler: return try_sampler(trial_instance(plugin, registry, hints));
    case Kind::function: return try_function(plugin, *functions_of(registry).at(plugin.name));
    case Kind::dataset: return try_dataset(trial_instance(plugin, registry, hints));
    default: return try_term(plugin, registry, hints);
  }
}

}  // namespace scvhost
