#include "host/cli/pictures.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "host/cli/survey.hpp"
#include "host/pinn/predictor.hpp"

namespace scvhost {
namespace {

constexpr std::size_t most_reference_points = 100'000;
constexpr std::size_t most_term_points = 2'500;

using Rows = std::vector<std::size_t>;

/// At random, since a stride could fall in step with a grid.
Rows at_most(std::size_t most, std::size_t count) {
  Rows all(count);
  std::ranges::iota(all, 0);
  Rows rows;
  std::ranges::sample(all, std::back_inserter(rows), static_cast<std::ptrdiff_t>(most),
                      std::minstd_rand());
  return rows;
}

/// Formulas evaluated together, so that the networks run once.
class Sampled {
 public:
  Sampled(const Model& model, const std::vector<NamedFormula>& formulas, const Columns& points) {
    if (formulas.empty()) return;
    const Predictor predictor(model, formulas);
    names_ = predictor.columns();
    columns_ = predictor(points);
  }

  /// One column for a real formula and two for a complex one; none for a name that is not here.
  Columns parts(const std::string& name) const {
    if (const auto c = position_of(name, names_)) return {columns_[*c]};
    if (const auto c = position_of(name + ".re", names_)) return {columns_[*c], columns_[*c + 1]};
    return {};
  }

 private:
  Names names_;
  Columns columns_;
};

/// Samples each quantity, and its error, inside the domain.
class FieldSampler {
 public:
  FieldSampler(const RunRecord& run, const Survey& survey)
      : run_(run), survey_(survey), reference_(run.manifest["reference"]) {
    const Columns nodes = survey.in_domain_order(survey.lattice.nodes());
    for (std::size_t n = 0; n < row_count(nodes); ++n) {
      if (run.model.domain.holds(nodes, n)) inside_.push_back(n);
    }
    points_ = take_rows(nodes, inside_);
  }

  std::vector<RunReport::Quantity> quantities() const {
    const std::vector<NamedFormula> formulas = shown();
    std::vector<NamedFormula> exact_formulas;
    for (const std::string& name : reference_["values"].keys())
      exact_formulas.push_back({name, reference_["values"][name].formula()});
    const Sampled solution(run_.model, formulas, points_);
    const Sampled exact(run_.model, exact_formulas, points_);

    std::vector<RunReport::Quantity> quantities;
    for (const auto& [name, formula] : formulas) {
      const Columns parts = solution.parts(name);
      const Columns exact_parts = exact.parts(name);
      const auto deviations =
          exact_parts.empty() ? at_reference_points(name) : on_lattice(name, parts, exact_parts);
      for (std::size_t p = 0; p < parts.size(); ++p) {
        const char* suffix = parts.size() == 1 ? "" : p == 0 ? ".re" : ".im";
        quantities.push_back({name + suffix, masked(parts[p])});
        if (!deviations.empty()) quantities.back().deviation = deviations[p];
      }
    }
    return quantities;
  }

 private:
  /// The model's columns, a flow's velocity, and whatever else has a reference.
  std::vector<NamedFormula> shown() const {
    std::vector<NamedFormula> formulas = as_formulas(run_.model.columns);
    const auto add = [&](const std::string& name, const std::string& formula) {
      if (!position_of(name, names_of(formulas)) && !position_of(name, run_.model.constants))
        formulas.push_back({name, formula});
    };
    for (const std::string& name : velocity_of(run_.model)) add(name, name);
    for (const Expectation& each : run_.solver.reference().expectations)
      add(each.name, each.formula);
    return formulas;
  }

  Column masked(const Column& values) const {
    Column all(survey_.lattice.size(), std::nan(""));
    for (std::size_t n = 0; n < values.size(); ++n) all[inside_[n]] = values[n];
    return all;
  }

  /// Nodes that share the coordinates named in `up_to` are one group.
  std::optional<Rows> groups_on_lattice(const Entry& up_to) const {
    if (!up_to.exists()) return std::nullopt;
    const Lattice& lattice = survey_.lattice;
    Rows groups(inside_.size());
    for (std::size_t k = 0; k < lattice.ticks.size(); ++k) {
      if (!position_of(run_.model.domain.coordinates[survey_.coordinates[k]].name, up_to.texts()))
        continue;
      for (std::size_t n = 0; n < groups.size(); ++n)
        groups[n] += lattice.tick_of(inside_[n], k) * lattice.stride(k);
    }
    return groups;
  }

  std::vector<RunReport::Deviation> on_lattice(const std::string& name, const Columns& parts,
                                               const Columns& exact) const {
    const std::optional<Rows> groups = groups_on_lattice(reference_["up_to"][name]);
    std::vector<RunReport::Deviation> deviations;
    for (const Column& errors : errors_of(parts, exact, groups))
      deviations.push_back({.errors = masked(errors), .is_shifted = groups.has_value()});
    return deviations;
  }

  std::vector<RunReport::Deviation> at_reference_points(const std::string& name) const {
    const std::vector<Expectation>& expectations = run_.solver.reference().expectations;
    const auto found = std::ranges::find(expectations, name, &Expectation::name);
    if (found == expectations.end()) return {};
    const Expectation some = found->part(at_most(most_reference_points, row_count(found->points)));
    const Columns parts = Predictor(run_.model, {{name, some.formula}})(some.points);
    const Columns errors = errors_of(parts, some.values, some.groups);
    std::vector<RunReport::Deviation> deviations;
    deviations.reserve(parts.size());
    for (std::size_t p = 0; p < parts.size(); ++p) {
      deviations.push_back(
          {errors[p], survey_.in_lattice_order(some.points), parts[p], some.groups.has_value()});
    }
    return deviations;
  }

  const RunRecord& run_;
  const Survey& survey_;
  Entry reference_;
  Rows inside_;     ///< The lattice's nodes that the domain holds
  Columns points_;  ///< Those nodes
};

}  // namespace

void add_solution(const RunRecord& run, RunReport& report) {
  const Domain& domain = run.model.domain;
  const Survey survey(domain);
  report.lattice = survey.lattice;
  report.quantities = FieldSampler(run, survey).quantities();
  report.velocity = velocity_of(run.model);
  for (const std::size_t k : survey.coordinates) {
    report.coordinates.push_back(
        {domain.coordinates[k].name, std::ranges::count(domain.space, k) > 0});
  }
  for (const Expectation& each : run.solver.reference().expectations) {
    if (position_of(each.name, run.model.constants))
      report.expected_unknowns.push_back({each.name, each.values[0][0]});
  }
  const Solver::View view = run.solver.view();
  for (std::size_t t = 0; t < view.points.size(); ++t) {
    const std::size_t count = row_count(view.points[t]);
    report.terms.push_back(
        {view.problem.terms[t].name, count,
         survey.in_lattice_order(take_rows(view.points[t], at_most(most_term_points, count)))});
  }
}

}  // namespace scvhost
