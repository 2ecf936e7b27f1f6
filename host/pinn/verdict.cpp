#include "host/pinn/verdict.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "host/expr/spline.hpp"
#include "host/problem/diagnosis.hpp"
#include "host/problem/sensitivity.hpp"

namespace scvhost {
namespace {

constexpr std::size_t inside_points = 8192, boundary_points = 2048;

/// A field that hardly varies is measured against this share of its size.
constexpr double least_amplitude = 0.02;

/// Under the first relative residual a result is trusted, and over the second it is not. Between
/// them it is trusted if it had stopped moving. docs/training.md says how these were chosen.
constexpr double small_residual = 1e-5, large_residual = 3e-2, settled_drift = 3e-3;
constexpr double settled_unknown = 1e-2;

/// A look ahead replaces the look back if it leaves under this share of the error.
constexpr double most_left = 2.0 / 3;

/// With no checks to compare, the drift is taken to be this many times the residual.
constexpr double unwatched_drift = 3;

/// Observations may be noisy, so their misfit counts only where next to nothing is explained.
constexpr double large_misfit = 0.5;

/// Spread as Chebyshev's nodes are, towards the ends of each axis.
UnitPoints crowded_unit_points(std::uint64_t seed) {
  return [uniform = random_unit_points(seed)](std::size_t dimension, std::size_t count,
                                              std::uint64_t stream) {
    std::vector<double> unit = uniform(dimension, count, stream);
    for (double& x : unit) x = (1 - std::cos(std::numbers::pi * x)) / 2;
    return unit;
  };
}

/// True also if `a` is not a number, and `b` is.
bool is_worse(double a, double b) { return !std::isnan(b) && !(a <= b); }

std::size_t worst_of(const Column& sizes) {
  std::size_t worst = 0;
  for (std::size_t n = 0; n < sizes.size(); ++n) {
    if (is_worse(sizes[n], sizes[worst])) worst = n;
  }
  return worst;
}

double root_mean_square(const Column& values) {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) /
                   static_cast<double>(values.size()));
}

double mean_of_all(const Column& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), 0.0) / static_cast<double>(sizes.size());
}

/// For crowded points. Beside a singular corner even a good solution has a huge residual, so the
/// highest tenth is left out; a layer that was missed along a face holds more points than that.
double mean_of_most(Column sizes) {
  const auto end = sizes.end() - std::ssize(sizes) / 10;
  std::ranges::nth_element(sizes, end, [](double a, double b) { return is_worse(b, a); });
  return mean_of_all({sizes.begin(), end});
}

TermCheck check_term(const Problem& problem, const Term& term, std::span<const double> sizes,
                     const Trial& solution, const Columns& points, bool is_crowded) {
  Exprs moduli;
  for (const Residual& residual : term.residuals) moduli.push_back(modulus(residual.value));
  Columns values = solution(term, moduli, points);
  const Columns weights = weights_at(problem, term, points);
  const bool has_data = problem.has_data();
  TermCheck check{term.name, term.role, 0, -1};
  for (std::size_t r = 0; r < values.size(); ++r) {
    check.residual = std::hypot(check.residual, root_mean_square(values[r]));
    // A weight that is small in places hides the residual there only if there are data to hold the
    // solution instead. A weight of zero gives the residual up.
    double total_weight = 0;
    for (std::size_t n = 0; n < values[r].size(); ++n) {
      const double weight = has_data ? std::sqrt(weights[r][n]) : (weights[r][n] > 0 ? 1 : 0);
      values[r][n] *= weight;
      total_weight += weight;
    }
    const double mean = is_crowded ? mean_of_most(values[r]) : mean_of_all(values[r]);
    const double mean_weight = total_weight / static_cast<double>(values[r].size());
    const double relative = mean_weight > 0 ? mean / mean_weight / sizes[r] : 0;
    if (!is_worse(relative, check.relative)) continue;
    check.relative = relative;
    check.worst_residual = term.residuals[r].name;
    check.worst_place = problem.domain.describe(points, worst_of(values[r]));
  }
  return check;
}

/// Another solution. The distance to it, times `factor`, estimates how far this one has yet to go.
struct Neighbour {
  Trial solution;
  double factor;
};

double largest_relative(const std::vector<TermCheck>& terms) {
  double largest = 0;
  for (const TermCheck& term : terms) largest = std::max(largest, term.relative);
  return largest;
}

/// An error falls more slowly than its residual, so what is left of it is taken to be twice the
/// residual's share. Looking back is a long extrapolation after a steep fall, and blind to one that
/// is yet to come, so where the drift decides the verdict it is better to look ahead.
std::vector<Neighbour> neighbours_on(const Course& course, double residual,
                                     const std::function<double(const Trial&)>& residual_of) {
  std::vector<Neighbour> neighbours;
  neighbours.reserve(course.recent.size() + 1);
  for (const Trial& earlier : course.recent)
    neighbours.push_back({earlier, std::min(1.0, 2 * residual / residual_of(earlier))});
  if (!course.look_ahead || residual <= small_residual || is_worse(residual, large_residual))
    return neighbours;
  const Trial later = course.look_ahead();
  const double left = 2 * residual_of(later) / residual;
  const bool converges = left < most_left;
  if (converges) {
    for (Neighbour& earlier : neighbours) earlier.factor = 0;
  }
  // A copy whose residual has grown is bending between its points, and counts for less.
  neighbours.push_back({later, converges ? 1 / (1 - left) : std::min(1.0, 4 / left)});
  return neighbours;
}

/// Compares each field of the term's region with what it was, and with its expected size.
void check_fields(const Problem& problem, const Term& equation, const Scales& scales,
                  const Trial& solution, std::span<const Neighbour> neighbours,
                  const Columns& points, Evidence& evidence) {
  const Names floating = floating_fields(problem);
  for (const Field& field : problem.fields) {
    if (field.region.value_or(equation.locus.region) != equation.locus.region ||
        position_of(field.name, floating))
      continue;
    const double size = scales.components[field.value.re->symbol.index].size;
    const Columns now = solution(equation, field.parts(), points);
    double variation = 0;
    for (const Column& part : now)
      variation = std::max(variation, mean_distance(part, mean_of(part)));
    if (variation < least_amplitude * size && !field.ansatz && problem.domain.regions.empty())
      evidence.collapsed = field.name;
    variation = std::max(variation, (problem.domain.regions.empty() ? least_amplitude : 1) * size);
    Drift& drift = field.region ? evidence.drift : evidence.unknown_drift;
    for (const auto& [neighbour, factor] : neighbours) {
      const Columns then = neighbour(equation, field.parts(), points);
      Column moved(row_count(points));
      for (std::size_t p = 0; p < now.size(); ++p) {
        for (std::size_t n = 0; n < moved.size(); ++n)
          moved[n] = std::hypot(moved[n], now[p][n] - then[p][n]);
      }
      const double relative = (field.region ? factor : 1) * mean_distance(moved) / variation;
      if (relative > drift.relative)
        drift = {field.name, relative, problem.domain.describe(points, worst_of(moved))};
    }
  }
}

/// The table that has no value for the solution at some of a term's points, in words. The fields
/// of `solution` are the networks' outputs, since an ansatz may call a table too.
std::string table_left(const Problem& problem, const Term& term, const Trial& solution,
                       const Columns& points) {
  Exprs rows = real_parts(term);
  for (Expr& row : rows) row = problem.through_ansatz(row);
  Exprs calls = postorder(rows);
  std::erase_if(calls, std::not_fn(is_continued_call));
  if (calls.empty()) return "";
  // Only a call that the residuals take counts, and not one in the other branch of a `where`.
  for (Expr& row : rows) row = within_tables(row);
  for (const Column& values : solution(term, rows, points)) {
    const auto gap = std::ranges::find_if(values, [](double value) { return std::isnan(value); });
    if (gap == values.end()) continue;
    const Columns point = take_rows(points, {static_cast<std::size_t>(gap - values.begin())});
    for (const Expr call : calls) {
      if (solution(term, {is_in_table(call)}, point)[0][0] != 0) continue;
      const Grid& grid = *call->callable->grid;
      const Columns arguments = solution(term, call->args, point);
      Names places;
      for (std::size_t k = 0; k < arguments.size(); ++k) {
        places.push_back(fmt::format("{} is {:.6g} and the table runs from {} to {}", grid.axes[k],
                                     arguments[k][0], grid.knots[k].front(), grid.knots[k].back()));
      }
      return fmt::format(R"(the solution leaves the table "{}" at {}, where {}. Extend the table.)",
                         call->callable->name, problem.domain.describe(point, 0), listed(places));
    }
  }
  return "";
}

/// One region may be nearly flat where the field as a whole is not, so each takes the largest size.
Scales across_regions(const Problem& problem, Scales scales) {
  for (const Field& field : problem.fields) {
    double& size = scales.components[field.value.re->symbol.index].size;
    for (const Field& twin : problem.fields) {
      if (twin.name == field.name)
        size = std::max(size, scales.components[twin.value.re->symbol.index].size);
    }
  }
  return scales;
}

}  // namespace

Evidence examine(const Problem& problem, const Scales& own_scales, const Handover& solved,
                 const Course& course, std::uint64_t seed) {
  const Trial solution = solved.trial();
  const Scales scales = across_regions(problem, own_scales);
  const ResidualScales sizes =
      residual_scales(problem, {problem, scales, solution, least_amplitude});
  std::vector<Columns> points;
  std::vector<Columns> crowded;
  for (const Term& term : problem.terms) {
    const std::size_t count = term.role == Role::equation ? inside_points : boundary_points;
    points.push_back(problem.points_of(term, count, random_unit_points(seed + points.size())));
    crowded.push_back(problem.points_of(term, count, crowded_unit_points(seed + points.size())));
  }
  const auto check_terms = [&](const Trial& trial) {
    std::vector<TermCheck> checks;
    for (std::size_t t = 0; t < points.size(); ++t) {
      TermCheck& check = checks.emplace_back(
          check_term(problem, problem.terms[t], sizes[t], trial, points[t], false));
      TermCheck at_edges = check_term(problem, problem.terms[t], sizes[t], trial, crowded[t], true);
      at_edges.residual = check.residual;
      if (is_worse(at_edges.relative, check.relative)) check = std::move(at_edges);
    }
    return checks;
  };
  Evidence evidence{check_terms(solution)};
  evidence.blind_spot = worst_blind_spot(problem, scales, solved, seed);
  const Trial networks = solved.approximation.trial(solved.parameters, Ansatz::left_out);
  for (std::size_t t = 0; t < points.size() && evidence.left_table.empty(); ++t)
    evidence.left_table = table_left(problem, problem.terms[t], networks, crowded[t]);
  const std::vector<Neighbour> neighbours =
      neighbours_on(course, largest_relative(evidence.terms),
                    [&](const Trial& trial) { return largest_relative(check_terms(trial)); });
  for (std::size_t t = 0; t < points.size(); ++t) {
    if (problem.terms[t].role != Role::equation) continue;
    check_fields(problem, problem.terms[t], scales, solution, neighbours, points[t], evidence);
  }
  if (neighbours.empty()) {
    const TermCheck& worst = *std::ranges::max_element(evidence.terms, {}, &TermCheck::relative);
    evidence.drift = {problem.fields.front().name, unwatched_drift * worst.relative,
                      worst.worst_place};
  }
  return evidence;
}

void merge(Evidence& all, const Evidence& window) {
  for (const TermCheck& check : window.terms) {
    const auto known = std::ranges::find(all.terms, check.name, &TermCheck::name);
    if (known == all.terms.end()) {
      all.terms.push_back(check);
    } else if (is_worse(check.relative, known->relative)) {
      *known = check;
    }
  }
  if (window.drift.relative > all.drift.relative) all.drift = window.drift;
  if (window.unknown_drift.relative > all.unknown_drift.relative)
    all.unknown_drift = window.unknown_drift;
  if (all.collapsed.empty()) all.collapsed = window.collapsed;
  if (window.blind_spot.relative > all.blind_spot.relative) all.blind_spot = window.blind_spot;
  if (all.left_table.empty()) all.left_table = window.left_table;
}

Names doubts_from(const Evidence& evidence, const std::string& remedy) {
  const auto unmet = [](const TermCheck& term) {
    return fmt::format(R"(the term "{}" is off by {:.1e} of its own size, most in "{}" at {})",
                       term.name, term.relative, term.worst_residual, term.worst_place);
  };
  Names doubts;
  if (!evidence.left_table.empty()) doubts.push_back(evidence.left_table);
  if (unwatched_drift * evidence.blind_spot.relative > settled_drift)
    doubts.push_back(evidence.blind_spot.cause);
  const TermCheck* worst = nullptr;
  for (const TermCheck& term : evidence.terms) {
    if (term.role != Role::data) {
      if (worst == nullptr || is_worse(term.relative, worst->relative)) worst = &term;
    } else if (is_worse(term.relative, large_misfit)) {
      doubts.push_back(fmt::format(
          "{}. Check that the equation and the units fit the data, or raise that term's weight.",
          unmet(term)));
    }
  }
  if (const Drift& drift = evidence.unknown_drift; drift.relative > settled_unknown) {
    doubts.push_back(
        fmt::format("the unknown field {} still moved by {:.1e} of its variation over the last "
                    "checks, most at {}. Observe more there. {}",
                    drift.field, drift.relative, drift.worst_place, remedy));
  }
  if (worst == nullptr || worst->relative <= small_residual) return doubts;
  if (is_worse(worst->relative, large_residual)) {
    doubts.push_back(
        evidence.collapsed.empty()
            ? fmt::format("{}. {}", unmet(*worst), remedy)
            : fmt::format(
                  R"({} has collapsed to nearly a constant, and {}. {} More weight on the conditions, or more "windows", may help too.)",
                  evidence.collapsed, unmet(*worst), remedy));
  } else if (const Drift& drift = evidence.drift; drift.relative > settled_drift) {
    doubts.push_back(
        fmt::format("{}, and {} may yet move by {:.1e} of its variation, most at {}. {}",
                    unmet(*worst), drift.field, drift.relative, drift.worst_place, remedy));
  }
  return doubts;
}

}  // namespace scvhost
