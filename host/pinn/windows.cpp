#include "host/pinn/windows.hpp"

#include <algorithm>

#include "host/expr/calculus.hpp"
#include "host/problem/foci.hpp"

namespace scvhost {
namespace {

/// `initial` lends its name and its block, so that the run's records keep the same terms.
Term handover_term(const Problem& problem, const Term& initial, std::size_t region,
                   const std::shared_ptr<const Handover>& earlier) {
  const std::size_t time = *problem.domain.time;
  const Setting& setting = problem.regions[region];
  Term term{initial.name, initial.block, Role::condition};
  Exprs carried;
  for (auto [name, value] : setting.fields) {
    const std::size_t order = highest_order(setting.equation, value, time);
    for (std::size_t k = 0; k < order; ++k) {
      carried.push_back(value.re);
      if (!value.is_real()) carried.push_back(value.im);
      const Value start =
          last_observed(problem.domain, *problem.graph, carried.size(), value.is_real() ? 1 : 2);
      term.residuals.push_back({name, value - start, problem.graph->constant(1)});
      name += (k == 0 ? "_" : "") + problem.domain.coordinates[time].name;
      if (k + 1 < order)
        value =
            value.map([&](Expr part) { return differentiate(part, problem.coordinates()[time]); });
    }
  }
  term.locus = {{{.fixed = {{time, problem.domain.coordinates[time].min}}}}, std::nullopt, region};
  term.observed = carried.size();
  term.observe = [earlier, carried, plain = Term{{}, initial.block}](const Columns& points) {
    return earlier->trial()(plain, carried, points);
  };
  return term;
}

}  // namespace

bool can_march(const Problem& problem) {
  const auto time = problem.domain.time;
  if (!time || problem.joined[*time] || problem.has_data() || !problem.constants.empty())
    return false;
  bool has_start = false;
  for (const Term& term : problem.terms) {
    for (const Patch& patch : term.locus.patches) {
      if (!patch.fixed.contains(*time)) continue;
      if (patch.fixed.at(*time) != problem.domain.coordinates[*time].min) return false;
      has_start = true;
    }
  }
  return has_start && std::ranges::all_of(problem.fields, [](const Field& field) {
           return field.region.has_value();
         });
}

Problem within(const Problem& problem, Range times,
               const std::shared_ptr<const Handover>& earlier) {
  const std::size_t time = *problem.domain.time;
  Problem part = problem;
  part.domain.coordinates[time].min = times.min;
  part.domain.coordinates[time].max = times.max;
  if (earlier) {
    const auto is_initial = [&](const Patch& patch) { return patch.fixed.contains(time); };
    for (Term& term : part.terms) std::erase_if(term.locus.patches, is_initial);
    const Term& initial = *std::ranges::find_if(problem.terms, [&](const Term& term) {
      return std::ranges::any_of(term.locus.patches, is_initial);
    });
    for (std::size_t region = 0; region < part.regions.size(); ++region) {
      part.terms.push_back(handover_term(part, initial, region, earlier));
    }
  }
  for (Term& term : part.terms) survey(part.domain, term.locus);
  std::erase_if(part.terms, [](const Term& term) {
    return term.locus.patches.empty() || term.residuals.empty();
  });
  std::erase_if(part.features, [&](const Feature& feature) {
    const auto [from, to] = feature.box[time];
    const double shared = std::min(to, times.max) - std::max(from, times.min);
    return from < to ? shared < 1e-6 * std::min(to - from, times.max - times.min) : shared < 0;
  });
  focus_terms(part);
  return part;
}

}  // namespace scvhost
