#include "host/pinn/outcome.hpp"

#include <algorithm>
#include <cmath>

#include "host/optimize/optimizers.hpp"
#include "host/pinn/marching.hpp"
#include "host/problem/identifiability.hpp"

namespace scvhost {
namespace {

Model assemble(const Problem& problem, const Settings& settings,
               const std::vector<Solved>& windows) {
  Model model{problem.domain, names_of(problem.regions[0].fields), names_of(problem.constants),
              settings.plugins};
  for (const Field& field : problem.fields) {
    if (!field.region) model.columns.push_back(field.name);
  }
  for (const std::string& output : problem.outputs) {
    if (!position_of(output, model.columns)) model.columns.push_back(output);
  }
  for (const Solved& window : windows) {
    model.windows.push_back(window.solution->approximation.window(window.solution->parameters));
  }
  return model;
}

/// Training stops at the parameters that gave the fault, so it shows again on the same points.
std::string where_not_finite(const Marching& task, std::size_t steps) {
  const Solved last = task.windows(false).back();
  const std::string remedy = fmt::format(
      " at step {}, so the model is from before. Keep the fields in range with an ansatz or abs, "
      "or lower lr.",
      steps);
  for (std::size_t t = 0; t < last.problem->terms.size(); ++t) {
    const Term& term = last.problem->terms[t];
    const Columns& points = task.fit().points()[t];
    for (const Column& values : last.solution->trial()(term, real_parts(term), points)) {
      const auto fault = std::ranges::find_if(values, [](double v) { return !std::isfinite(v); });
      if (fault == values.end()) continue;
      return fmt::format("the term \"{}\" is not finite at {},{}", term.name,
                         last.problem->domain.describe(points, fault - values.begin()), remedy);
    }
  }
  return "the loss or its gradient overflowed" + remedy;
}

/// The open window after some steps of Levenberg-Marquardt on other points. The run keeps none.
Trial trained_further(const Marching& task, const Settings& settings, const Handover& solution) {
  Collocation collocation(task.open_problem(), settings, solution.approximation,
                          task.fit().term_scales(), task.fit().counts());
  at::Tensor x = to_tensor(solution.parameters).to(at::Device(settings.engine.device));
  collocation.draw(1, x);
  const std::unique_ptr<Optimizer> optimizer = make_levenberg_marquardt();
  for (std::size_t k = 0; k < task.closing_steps(); ++k) {
    if (optimizer->step(collocation.engine(), x).stalled) break;
  }
  return solution.approximation.trial(to_vector(x));
}

Course course_of(const Marching& task, const Settings& settings, const Handover& solution,
                 StopReason reason, const std::vector<Solved>& checks) {
  Course course;
  for (const Solved& check : checks) course.recent.push_back(check.solution->trial());
  const bool is_cut_short = reason != StopReason::converged && reason != StopReason::stalled &&
                            reason != StopReason::not_finite && reason != StopReason::interrupted;
  if (is_cut_short && task.closing_steps() > 0)
    course.look_ahead = [&] { return trained_further(task, settings, solution); };
  return course;
}

Evidence evidence_of(const std::vector<Solved>& windows, const Course& course_of_last,
                     const Settings& settings) {
  Evidence all;
  for (const Solved& window : windows) {
    // Without `auto` the scales are all one, and say nothing of the fields' sizes.
    const Scales scales =
        settings.automatic ? window.solution->approximation.scales : infer_scales(*window.problem);
    merge(all, examine(*window.problem, scales, *window.solution,
                       &window == &windows.back() ? course_of_last : Course{},
                       seed_for(settings.seed, Purpose::verdict)));
  }
  return all;
}

std::string remedy_for(StopReason reason) {
  switch (reason) {
    case StopReason::steps:
    case StopReason::seconds:
      return fmt::format(
          "Raise stop.{}. If that place is a corner or a jump, put its known form in an ansatz.",
          name_of(reason));
    case StopReason::residual:
    case StopReason::gradient_norm:
    case StopReason::loss_change: return fmt::format("Lower stop.{}.", name_of(reason));
    case StopReason::completed: return "Give train more steps, or leave it out.";
    case StopReason::interrupted: return "Continue with --resume.";
    default:
      return "Training no longer helped: check the conditions there, put a corner's or a jump's "
             "known form in an ansatz, or widen network.hidden.";
  }
}

}  // namespace

Model model_of(const Problem& problem, const Settings& settings, const Marching& task, bool best) {
  return assemble(problem, settings, task.windows(best));
}

Outcome outcome_of(const Problem& problem, const Settings& settings, const Marching& task,
                   StopReason reason, std::size_t steps) {
  const std::vector<Solved> windows = task.windows(true);
  Outcome outcome{assemble(problem, settings, windows)};
  Names& doubts = outcome.doubts;
  try {
    if (reason == StopReason::not_finite) doubts.push_back(where_not_finite(task, steps));
  } catch (const OutOfRange& fault) {
    doubts.push_back(fmt::format("training stopped at step {}, and the model is from before: {}",
                                 steps, fault.what()));
  }
  try {
    const std::vector<Solved> checks = task.latest_checks();
    outcome.evidence = evidence_of(
        windows, course_of(task, settings, *windows.back().solution, reason, checks), settings);
  } catch (const OutOfRange& fault) {
    doubts.emplace_back(fault.what());
    return outcome;
  }
  if (!task.is_complete()) {
    doubts.push_back(fmt::format("the windows reached only {} = {:g}. {}",
                                 problem.domain.coordinates[*problem.domain.time].name,
                                 outcome.model.windows.back().end, remedy_for(reason)));
  }
  std::ranges::move(doubts_from(outcome.evidence, remedy_for(reason)), std::back_inserter(doubts));

  if (reason == StopReason::interrupted) return outcome;
  outcome.uncertainties = uncertainties(task.open_problem(), settings, *windows.back().solution,
                                        task.fit().term_scales(), task.fit().counts());
  if (const Names known = doubts_of_identifiability(problem); !known.empty()) {
    doubts.append_range(known);
    return outcome;
  }
  for (std::size_t k = 0; k < outcome.uncertainties.size(); ++k) {
    if (outcome.uncertainties[k].is_determined) continue;
    doubts.push_back(
        fmt::format("the data do not determine {0}: other values fit as well. Observe more, or "
                    "move {0} from unknowns to define.",
                    problem.constants[k].name));
  }
  return outcome;
}

}  // namespace scvhost
