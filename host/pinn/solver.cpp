#include "host/pinn/solver.hpp"

#include "host/engine/read_options.hpp"
#include "host/pinn/marching.hpp"
#include "host/pinn/start.hpp"
#include "host/ranks/ranks.hpp"
#include "host/train/training.hpp"

namespace scvhost {
namespace {

Entry checked(const Entry& manifest) {
  read_common_keys(manifest, {"domain", "time", "geometry", "define", "unknowns", "parameters",
                              "regions", "equation", "conditions", "data", "ansatz", "outputs",
                              "reference", "network", "sampling", "auto", "windows", "tables"});
  use_threads(manifest);
  return manifest;
}

}  // namespace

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
  return outcome_of(problem_, settings_, *task_, reason, training_->progress().steps());
}

Solver::View Solver::view() const {
  const Fit& fit = task_->fit();
  return {task_->open_problem(), fit.points(), fit.term_scales(), fit.current().scales};
}

}  // namespace scvhost
