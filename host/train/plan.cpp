#include "host/train/plan.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "host/base/memory.hpp"

namespace scvhost {
namespace {

/// In the order of Method. Only operators have the one after these.
const Names method_names = {"adam", "lbfgs", "ssbroyden", "lm"};
constexpr std::size_t max_steps = 1'000'000'000;

/// Steps between checks and between draws, by method: about the same amount of work each.
constexpr std::array<std::size_t, 4> usual_interval = {500, 500, 250, 10};

Stage read_stage(const Entry& entry, const Resampling& resampling) {
  const std::size_t method = entry.block()["type"].choice("optimizer", method_names);
  Stage stage{static_cast<Method>(method)};
  Names keys = {"type", "steps", "resample"};
  if (stage.method == Method::adam) keys.insert(keys.end(), {"lr", "final_lr"});
  if (stage.method == Method::lbfgs) keys.emplace_back("history");
  entry.allow(keys);

  if (stage.method == Method::adam) {
    entry["steps"].or_number(5000);
    stage.rate = entry["lr"].or_number(1e-3).positive();
    stage.final_rate = entry["final_lr"].or_number(stage.rate).positive();
  }
  if (stage.method == Method::lbfgs) stage.history = entry["history"].or_number(50).count(1, 1000);
  if (entry["steps"]) stage.steps = entry["steps"].count(0, max_steps);
  stage.review = usual_interval[method];
  const std::size_t every = resampling.wanted ? resampling.every.value_or(stage.review) : 0;
  stage.resample = entry["resample"].or_number(static_cast<double>(every)).count(0, max_steps);
  return stage;
}

Pace read_pace(const Entry& entry) {
  Pace pace;
  for (const Entry& item : entry.items()) {
    const std::vector<Entry> pair = item.items();
    if (pair.size() != 2) item.fail("expected [step, end].");
    const std::size_t step = pair[0].count(pace.empty() ? 0 : pace.back().step, max_steps);
    pace.push_back({step, pair[1].count(1, std::size_t{1} << 53)});
  }
  return pace;
}

}  // namespace

void read_common_keys(const Entry& manifest, Names own) {
  own.insert(own.end(), {"name", "description", "$schema", "plugins", "train", "stop", "seed",
                         "precision", "device", "engine", "threads", "start_from", "sweep"});
  manifest.allow(own);
  for (const char* label : {"name", "description", "$schema"}) {
    if (manifest[label]) manifest[label].text();
  }
}

std::uint64_t read_seed(const Entry& manifest) {
  return manifest["seed"].or_number(0).count(0, std::size_t{1} << 53);
}

std::string_view name_of(Method method) {
  if (method == Method::soap) return "soap";
  return method_names[static_cast<std::size_t>(method)];
}

std::string_view name_of(StopReason reason) {
  constexpr std::array names = {"completed",  "converged",  "stalled",       "steps",
                                "seconds",    "residual",   "gradient_norm", "loss_change",
                                "not_finite", "interrupted"};
  return names[static_cast<std::size_t>(reason)];
}

std::vector<Stage> read_stages(const Entry& train, const Resampling& resampling) {
  std::vector<Stage> stages;
  for (const Entry& entry : train.items()) stages.push_back(read_stage(entry, resampling));
  if (stages.empty()) train.fail("give at least one stage, or leave this out.");
  return stages;
}

StopRules read_stop_rules(const Entry& stop) {
  stop.allow({"seconds", "steps", "residual", "gradient_norm", "loss_change", "pace"});
  const auto limit = [&](std::string_view key) {
    return stop[key] ? std::optional(stop[key].non_negative()) : std::nullopt;
  };
  StopRules rules{limit("seconds"), limit("residual"), limit("gradient_norm"),
                  limit("loss_change")};
  if (stop["steps"]) rules.steps = stop["steps"].count(0, max_steps);
  if (stop["pace"]) rules.pace = read_pace(stop["pace"]);
  return rules;
}

void refuse_oversized(const Entry& train, const std::vector<Stage>& stages,
                      std::size_t parameters) {
  constexpr double gibibyte = 1 << 30;
  const double memory = usable_memory();
  const auto size = static_cast<double>(parameters);
  for (std::size_t k = 0; k < stages.size(); ++k) {
    const Stage& stage = stages[k];
    const bool is_dense = stage.method == Method::lm || stage.method == Method::ssbroyden;
    const double bytes =
        3 * sizeof(double) * size * (is_dense ? size : static_cast<double>(stage.history));
    if (bytes < memory / 2) continue;
    train.items()[k].fail(
        "{} on {} parameters needs {:.1f} GiB, and may use half of the {:.1f} here. Use a "
        "smaller network, or adam and lbfgs.",
        name_of(stage.method), parameters, bytes / gibibyte, memory / gibibyte);
  }
}

std::size_t Progress::steps() const {
  std::size_t total = 0;
  for (const StageRecord& stage : stages) total += stage.steps;
  return total;
}

double Progress::seconds() const {
  double total = 0;
  for (const StageRecord& stage : stages) total += stage.seconds;
  return total;
}

void stop_as_reached(const Entry& stop, const Progress& progress) {
  stop["seconds"].erase();
  stop["steps"].set_json(std::to_string(progress.steps()));
  Names estimates;
  for (const auto [step, end] : progress.pace)
    estimates.push_back(fmt::format("[{}, {}]", step, end));
  if (!estimates.empty()) stop["pace"].set_json(fmt::format("[{}]", fmt::join(estimates, ", ")));
}

}  // namespace scvhost
