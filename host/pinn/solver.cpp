#include "host/pinn/solver.hpp"

#include <ATen/Parallel.h>

#include <algorithm>

#include "host/pinn/marching.hpp"
#include "host/pinn/start.hpp"
#include "host/ranks/ranks.hpp"
#include "host/train/training.hpp"

namespace scvhost {
namespace {

constexpr std::size_t max_threads = 1024;

Entry checked(const Entry& manifest) {
  manifest.allow({"name",       "description", "$schema",  "plugins",    "domain",     "time",
                  "geometry",   "define",      "unknowns", "parameters", "regions",    "equation",
                  "conditions", "data",        "ansatz",   "outputs",    "reference",  "network",
                  "sampling",   "train",       "stop",     "auto",       "seed",       "precision",
                  "device",     "engine",      "threads",  "windows",    "start_from", "sweep",
                  "tables"});
  for (const char* label : {"name", "description", "$schema"}) {
    if (manifest[label]) manifest[label].text();
  }
  static const int machine = at::get_num_threads();  // Before any run of a sweep has changed it
  const int cores = std::min(machine, team().cores);
  at::set_num_threads(static_cast<int>(manifest["threads"].or_number(cores).count(1, max_threads)));
  return manifest;
}

}  // namespace

Registry load_plugins(const Entry& manifest) {
  Registry registry = Registry::installed();
  for (const Entry& entry : manifest["plugins"].items())
    entry.blame([&] { registry.load(entry.path()); });
  return registry;
}

Solver::Solver(const Entry& manifest)
    : registry_(load_plugins(checked(manifest))),
      problem_(manifest.blame([&] { return read_problem(manifest, registry_); })),
      settings_(manifest.blame([&] { return read_settings(manifest, registry_, problem_); })),
      reference_(read_reference(manifest["reference"], problem_)),
      task_(manifest.blame([&] {
        return std::make_unique<Marching>(problem_, settings_,
                                          read_start(manifest, problem_, settings_));
      })),
      training_(std::make_unique<Training>(settings_.stages, settings_.stop, *task_)) {}

Solver::~Solver() = default;

StopReason Solver::train(const std::function<bool(bool)>& watcher) {
  return training_->run(watcher);
}

std::optional<StopReason> Solver::reason_to_stop() { return training_->reason_to_stop(); }

const Progress& Solver::progress() const { return training_->progress(); }

std::vector<double> Solver::losses() const {
  const Names names = names_of(problem_.terms);
  std::vector<double> losses(names.size());
  const std::vector<Term>& open = task_->open_problem().terms;
  for (std::size_t t = 0; t < open.size(); ++t)
    losses[*position_of(open[t].name, names)] += task_->fit().latest_losses()[t];
  return losses;
}

Model Solver::model(bool best) const {
  const Alone alone;
  return model_of(problem_, settings_, *task_, best);
}

Outcome Solver::outcome(StopReason reason) const {
  const Alone alone;
  return outcome_of(problem_, settings_, *task_, reason, progress().steps());
}

Solver::View Solver::view() const {
  const Fit& fit = task_->fit();
  return {task_->open_problem(), fit.points(), fit.term_scales(), fit.current().scales};
}

std::map<std::string, SavedArray> Solver::save() const {
  const Alone alone;
  std::map<std::string, SavedArray> arrays;
  State state = training_->save();
  nest(state, "result", save_snapshot(task_->fit().result()));  // For start_from
  for (const auto& [name, tensor] : state)
    arrays[name] = {{tensor.sizes().begin(), tensor.sizes().end()}, to_vector(tensor)};
  return arrays;
}

void Solver::load(const std::map<std::string, SavedArray>& arrays) {
  State state;
  for (const auto& [name, array] : arrays) {
    state[name] = to_tensor(array.values)
                      .view(std::vector<std::int64_t>(array.shape.begin(), array.shape.end()))
                      .to(at::Device(settings_.engine.device));
  }
  training_->load(state);
}

}  // namespace scvhost
