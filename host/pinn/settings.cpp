#include "host/pinn/settings.hpp"

#include <algorithm>

#include "host/engine/read_options.hpp"
#include "host/expr/callable.hpp"
#include "host/pinn/approximation.hpp"
#include "host/pinn/steering.hpp"
#include "host/pinn/windows.hpp"
#include "host/problem/reading.hpp"

namespace scvhost {
namespace {

constexpr std::size_t max_width = 4096, max_depth = 64, max_parameters = 20'000'000;

/// Beyond this many parameters, a step of Levenberg-Marquardt costs more than it gains.
constexpr std::size_t largest_for_lm = 8000;

/// Records "auto" for a choice that is left to the host.
bool is_left_to_host(const Entry& entry) {
  return entry.or_text("auto").is_text() && entry.text() == "auto";
}

void read_embedding(const Entry& entry, NetworkSettings& network) {
  if (!entry) return;
  entry.block()["type"].choice("embedding", {"fourier"});
  entry.allow({"type", "features", "scale"});
  network.fourier_features = entry["features"].or_number(8).count(1, max_width);
  network.fourier_scale = entry["scale"].or_number(2).positive();
}

std::vector<std::optional<double>> read_frequencies(const Entry& entry, const Names& coordinates) {
  std::vector<std::optional<double>> frequencies(coordinates.size());
  if (is_left_to_host(entry)) return frequencies;
  if (entry.is_object()) entry.allow(coordinates);
  for (std::size_t k = 0; k < coordinates.size(); ++k) {
    const Entry own = entry.is_object() ? entry[coordinates[k]] : entry;
    if (own) frequencies[k] = own.positive();
  }
  return frequencies;
}

NetworkSettings read_network(const Entry& entry, const Registry& registry, const Problem& problem,
                             const Scales& inferred, Names& plugins) {
  entry.allow({"type", "hidden", "activation", "embedding", "frequency", "imaginary_residual"});
  NetworkSettings network{
      entry["type"].or_text("complex").choice("network type", {"complex", "real"}) == 0};
  network.grows = is_left_to_host(entry["hidden"]);
  if (network.grows) {
    network.hidden = first_widths(problem, network.is_complex);
  } else {
    for (const Entry& width : entry["hidden"].items())
      network.hidden.push_back(width.count(1, max_width));
    if (network.hidden.empty() || network.hidden.size() > max_depth)
      entry["hidden"].fail("give 1 to {} widths.", max_depth);
  }

  entry["activation"].or_text(usual_activation(problem.domain, inferred.wavenumbers));
  const Instance activation = instantiate(registry, Kind::activation, entry["activation"]);
  auto [parts, initial_parameters] =
      trace_activation(activation, *problem.graph, network.is_complex);
  network.activation = {std::move(parts), std::move(initial_parameters)};
  plugins.push_back(record_of(*activation.plugin));

  read_embedding(entry["embedding"], network);
  network.frequencies = read_frequencies(entry["frequency"], names_of(problem.domain.coordinates));
  network.imaginary_residual = entry["imaginary_residual"].or_json("false").flag();
  if (network.imaginary_residual && !network.is_complex)
    entry["imaginary_residual"].fail("a real network has no imaginary output.");
  return network;
}

Instance read_sampler(const Entry& entry, bool adaptive, const Registry& registry, Names& plugins) {
  Instance instance = instantiate(registry, Kind::sampler, entry);
  const Plugin& plugin = *instance.plugin;
  if (plugin.has(SCV_FLAG_ADAPTIVE) != adaptive) {
    entry.fail(R"("{}" is {}adaptive, so it belongs under "{}".)", plugin.name,
               adaptive ? "not " : "", adaptive ? "sampler" : "adaptive");
  }
  if (!position_of(record_of(plugin), plugins)) plugins.push_back(record_of(plugin));
  return instance;
}

Sampling read_sampling(const Entry& entry, const std::string& sampler, const Registry& registry,
                       Names& plugins) {
  Sampling sampling{read_sampler(entry["sampler"].or_text(sampler), false, registry, plugins)};
  if (const Entry adaptive = entry["adaptive"]) {
    const Instance chooser = read_sampler(adaptive, true, registry, plugins);
    sampling.adaptive = {chooser, adaptive["candidates"].or_number(8).count(1, 1000)};
  }
  return sampling;
}

void refuse_too_many_candidates(const Term& term, const Settings& settings) {
  constexpr std::size_t max_candidates = 50'000'000;
  const Adaptive* const adaptive = settings.adaptive_of(term);
  const std::size_t points = term.count.value_or(settings.points.value_or(0));
  if (adaptive && points * adaptive->candidates > max_candidates) {
    adaptive->sampler.block.fail("{} points with {} candidates each are over the limit of {}.",
                                 points, adaptive->candidates, max_candidates);
  }
}

void read_samplers(const Entry& entry, const Registry& registry, const Problem& problem,
                   Settings& settings) {
  for (const Term& term : problem.terms) {
    const Entry own = term.block["sampling"];
    if (!own) continue;
    own.allow({"sampler", "adaptive"});
    if (own["adaptive"].is_object() && own["adaptive"]["every"]) {
      own["adaptive"]["every"].fail("all terms are drawn together. Set sampling.adaptive.every.");
    }
    settings.sampling_of.emplace(
        term.name,
        read_sampling(own, settings.sampling.sampler.plugin->name, registry, settings.plugins));
  }
  if (!is_left_to_host(entry["points"])) settings.points = entry["points"].count(1, max_points);
  for (const Term& term : problem.terms) refuse_too_many_candidates(term, settings);
}

/// A function or table that each step must call. One of the point alone is called beforehand.
std::optional<std::string> called_in_steps(const Problem& problem, const NetworkSettings& network) {
  Exprs roots = network.activation.parts;
  for (const Term& term : problem.terms) {
    for (const Expr part : real_parts(term)) roots.push_back(problem.through_ansatz(part));
  }
  for (const Expr part : postorder(roots)) {
    if (part->op == Op::call &&
        mentions(part, {SymbolKind::field, SymbolKind::unknown, SymbolKind::local}))
      return part->callable->name;
  }
  return std::nullopt;
}

void read_training(const Entry& manifest, const Problem& problem, Settings& settings) {
  const std::size_t parameters =
      Approximation(problem, settings, settings.network.hidden, unit_scales(problem)).layout.size;
  if (parameters > max_parameters) {
    manifest["network"].fail("this has {} parameters, and the limit is {}.", parameters,
                             max_parameters);
  }
  const Entry train = manifest["train"];
  train.or_json(parameters <= largest_for_lm ? R"(["lm"])"
                                             : R"([{"type": "adam", "steps": 2000}, "lbfgs"])");

  Resampling resampling{settings.automatic || settings.sampling.adaptive};
  for (const auto& [name, sampling] : settings.sampling_of)
    resampling.wanted = resampling.wanted || sampling.adaptive;
  if (const Entry every = manifest["sampling"]["adaptive"]["every"])
    resampling.every = every.count(1, max_points);
  settings.stages = read_stages(train, resampling);
  refuse_oversized(train, settings.stages, parameters);
  settings.open_ended = settings.stages.size() == 1 && !settings.stages[0].steps;
  settings.network.grows = settings.network.grows && settings.automatic &&
                           std::ranges::all_of(settings.stages, [](const Stage& stage) {
                             return stage.method == Method::lm;
                           });

  const bool is_unbounded = !settings.stages.back().steps;
  if (manifest["stop"].keys().empty() && settings.automatic && is_unbounded)
    manifest["stop"]["seconds"].or_number(default_seconds);
  settings.stop = read_stop_rules(manifest["stop"]);
}

std::optional<std::size_t> read_windows(const Entry& entry, const Problem& problem,
                                        const Settings& settings) {
  if (is_left_to_host(entry)) return std::nullopt;
  const std::size_t windows = entry.count(1, most_windows);
  if (windows == 1) return windows;
  if (!can_march(problem))
    entry.fail(
        "windows need an initial condition, and no data, unknowns or conditions at a later time.");
  const Stage& stage = settings.stages.front();
  if (settings.stages.size() > 1) entry.fail("windows need a single stage in \"train\".");
  if (stage.steps && *stage.steps < windows * stage.review) {
    entry.fail("{} windows need at least {} steps of {}.", windows, windows * stage.review,
               name_of(stage.method));
  }
  return windows;
}

}  // namespace

const Sampling& Settings::sampling_for(const Term& term) const {
  return sampling_of.contains(term.name) ? sampling_of.at(term.name) : sampling;
}

const Adaptive* Settings::adaptive_of(const Term& term) const {
  const std::optional<Adaptive>& adaptive = sampling_for(term).adaptive;
  const bool applies = term.role == Role::equation || sampling_of.contains(term.name);
  return adaptive && applies ? &*adaptive : nullptr;
}

Settings read_settings(const Entry& manifest, const Registry& registry, const Problem& problem) {
  const bool automatic = manifest["auto"].or_json("true").flag();
  const Entry sampling = manifest["sampling"];
  sampling.allow({"sampler", "adaptive", "points"});
  if (!sampling["adaptive"].exists())
    sampling["adaptive"].set_json(automatic ? R"("rad")" : "null");

  Names plugins = problem.plugins;
  const Scales inferred = infer_scales(problem);
  Settings settings{
      .automatic = automatic,
      .seed = read_seed(manifest),
      .inferred = inferred,
      .network = read_network(manifest["network"], registry, problem, inferred, plugins),
      .sampling = read_sampling(sampling, "lhs", registry, plugins),
      .plugins = plugins};
  settings.engine =
      read_engine(manifest, Precision::float64, called_in_steps(problem, settings.network));
  read_samplers(sampling, registry, problem, settings);
  read_training(manifest, problem, settings);
  settings.windows = read_windows(manifest["windows"], problem, settings);
  if (settings.windows > 1U && manifest["start_from"])
    manifest["windows"].fail("a run that starts from another has one window.");
  return settings;
}

}  // namespace scvhost
