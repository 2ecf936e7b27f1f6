// Problems that would train to a small loss and a wrong answer, found before any training.
#include <algorithm>
#include <cmath>

#include "host/expr/print.hpp"
#include "host/expr/tape.hpp"
#include "host/problem/diagnosis.hpp"
#include "host/problem/identifiability.hpp"
#include "host/problem/reading.hpp"

namespace scvhost {
namespace {

bool involves(const Problem& problem, Value residual, const Field& field) {
  return std::ranges::any_of(
      symbols_in(Exprs{residual.re, residual.im}, SymbolKind::field),
      [&](Expr leaf) { return &problem.fields[problem.field_of(leaf)] == &field; });
}

std::size_t order_along(const Problem& problem, const Field& field, std::size_t axis) {
  return field.region ? highest_order(problem.regions[*field.region].equation, field.value, axis)
                      : 0;
}

void refuse_idle_fields(const Entry& equation, const Problem& problem) {
  Names held;
  for (const Term& term : problem.terms) {
    for (const Expr part : real_parts(term)) {
      for (const Expr leaf :
           symbols_in(Exprs{part, problem.through_ansatz(part)}, SymbolKind::field))
        held.push_back(problem.fields[problem.field_of(leaf)].name);
    }
  }
  for (const Field& field : problem.fields) {
    if (field.region && !field.ansatz && !position_of(field.name, held))
      equation.fail("no term holds the field {}, so nothing decides it.", field.name);
  }
}

void refuse_missing_initial(const Entry& conditions, const Problem& problem) {
  const auto time = problem.domain.time;
  const auto times_of = [&](const Locus& locus) {
    std::set<double> times;
    for (const Patch& patch : locus.patches) {
      if (patch.fixed.contains(*time)) times.insert(patch.fixed.at(*time));
    }
    return times;
  };
  const auto at_one_time = [&](const Locus& locus) { return !times_of(locus).empty(); };
  if (!time || problem.joined[*time] || std::ranges::any_of(problem.free, at_one_time)) return;
  for (const Field& field : problem.fields) {
    std::size_t given = 0;
    bool is_posed = false;
    for (const Term& term : problem.terms) {
      for (const Residual& residual : term.residuals) {
        if (!involves(problem, residual.value, field)) continue;
        is_posed = true;
        given += times_of(term.locus).size();
      }
    }
    const std::size_t order = order_along(problem, field, *time);
    if (given >= order || field.ansatz || !is_posed) continue;
    conditions.fail(
        R"(the equation is of order {} in time for {}, which has {} initial condition{}. Add "initial" )"
        R"(with {}, or declare {{"type": "free", "on": "{}_min"}} if that is on purpose.)",
        order, field.name, given, given == 1 ? "" : "s",
        order == 1 ? R"("values")" : R"("values" and "rates")",
        problem.domain.coordinates[*time].name);
  }
}

/// An ordinary differential equation needs as many conditions as its order, at either end or
/// inside.
bool has_constants_of_integration(const Problem& problem) {
  if (problem.domain.space.size() != 1 || problem.domain.time) return false;
  std::size_t order = 0;
  std::size_t given = 0;
  for (const Field& field : problem.fields)
    order += order_along(problem, field, problem.domain.space[0]);
  for (const Term& term : problem.terms) {
    if (term.role == Role::condition) given += term.residuals.size() * term.locus.patches.size();
  }
  return given >= order;
}

void refuse_open_faces(const Entry& conditions, const Problem& problem) {
  if (std::ranges::any_of(problem.fields,
                          [](const Field& field) { return field.ansatz.has_value(); }))
    return;
  const Domain& domain = problem.domain;
  const auto is_differentiated = [&](std::size_t axis) {
    return std::ranges::any_of(
        problem.fields, [&](const Field& field) { return order_along(problem, field, axis) > 0; });
  };
  if (has_constants_of_integration(problem)) return;
  for (const FaceCoverage& coverage : face_coverage(problem)) {
    const auto own_axis = axis_of_face(domain, coverage.face);
    const bool matters = own_axis ? is_differentiated(*own_axis)
                                  : std::ranges::any_of(domain.space, is_differentiated);
    if (!matters || coverage.share > 0.98) continue;
    conditions.fail(
        R"({}the face {} has no condition, so the solution is not unique. Add one, or declare )"
        R"({{"type": "free", "on": "{}"}} if that is on purpose, as at an outflow.)",
        coverage.share > 0 ? fmt::format("{:.0f}% of ", 100 * (1 - coverage.share)) : "",
        coverage.face, coverage.face);
  }
}

void refuse_contradiction(const Problem& problem, const Term& first, const Term& second) {
  const Domain& domain = problem.domain;
  for (const Expr a : real_parts(first)) {
    const auto one = as_pin(a, problem.coordinates());
    for (const Expr b : one ? real_parts(second) : Exprs()) {
      const auto other = as_pin(b, problem.coordinates());
      if (!other || other->component != one->component || other->target == one->target) continue;
      for (const Patch& patch : first.locus.patches) {
        const Columns points = trial_points_on(domain, first.locus, patch);
        const std::vector<bool> shared = covered(domain, second.locus, patch, points);
        const Columns values =
            evaluate(problem.symbols_of(first), Exprs{one->target, other->target}, points);
        double size = 0;
        for (const double value : values[0]) size = std::max(size, std::abs(value));
        for (std::size_t n = 0; n < shared.size(); ++n) {
          if (!shared[n] || !(std::abs(values[0][n] - values[1][n]) > 1e-6 * size + 1e-14))
            continue;
          second.block.fail(
              R"(this asks for {:.6g} at {}, where {} asks for {:.6g}. Conditions add up: use "except" or "where" to part them.)",
              values[1][n], domain.describe(points, n), first.block.key_path(), values[0][n]);
        }
      }
    }
  }
}

void refuse_loose_regions(const Entry& conditions, const Problem& problem) {
  const Domain& domain = problem.domain;
  for (std::size_t later = 1; later < domain.region_count(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      const bool tied = std::ranges::any_of(problem.terms, [&](const Term& term) {
        return term.locus.region == later && term.locus.beyond == earlier;
      });
      if (tied || interface_between(domain, later, earlier).patches.empty()) continue;
      conditions.fail(
          R"(nothing ties the region {0} to the {1}. Add {{"type": "interface", "on": "{0}", "continuous": [...]}}.)",
          domain.region_name(later),
          earlier == 0 ? "rest" : "region " + domain.region_name(earlier));
    }
  }
}

/// A point where `coefficient` jumps along an axis. On each of some lines, the largest difference
/// between neighbours is narrowed down again and again: a smooth function's then vanishes.
std::optional<std::string> find_jump(const Problem& problem, const Locus& locus, Expr coefficient,
                                     std::size_t axis) {
  constexpr std::size_t lines = 24, samples = 257, narrowings = 5;
  const Domain& domain = problem.domain;
  const Tape tape = make_tape(point_symbols(domain, *problem.graph), {&coefficient, 1});
  const Columns through = draw_points(domain, locus, lines, random_unit_points(2));
  for (std::size_t line = 0; line < row_count(through); ++line) {
    Columns points = take_rows(through, std::vector(samples, line));
    const Axis& range = domain.coordinates[axis];
    double from = std::lerp(range.min, range.max, 1e-4);
    double to = std::lerp(range.max, range.min, 1e-4);
    std::vector<double> largest(narrowings);
    for (double& difference : largest) {
      for (std::size_t n = 0; n < samples; ++n)
        points[axis][n] = std::lerp(from, to, n / (samples - 1.0));
      const Column values = evaluate(tape, points, samples)[0];
      for (std::size_t n = 1; n < samples; ++n) {
        if (!(std::abs(values[n] - values[n - 1]) > difference)) continue;
        difference = std::abs(values[n] - values[n - 1]);
        from = points[axis][n - 1];
        to = points[axis][n];
      }
    }
    const bool is_inside =
        domain.holds(points, 0) && domain.region_at(domain.position(points, 0)) == locus.region;
    if (largest.back() > 0.01 * largest.front() && is_inside) return domain.describe(points, 0);
  }
  return std::nullopt;
}

void refuse_jumps(const Problem& problem, const Term& equation) {
  const auto switches = [](Expr part) {
    return part->op == Op::less || part->op == Op::less_equal || part->op == Op::sign;
  };
  for (const auto& [expr, coordinate] :
       problem.regions[equation.locus.region].scope.differentiated) {
    if (!mentions(expr, {SymbolKind::field})) continue;
    for (const Expr part : parts_free_of({&expr, 1}, {SymbolKind::field, SymbolKind::unknown})) {
      if (std::ranges::none_of(postorder({&part, 1}), switches)) continue;
      if (const auto place = find_jump(problem, equation.locus, part, coordinate->symbol.index)) {
        equation.block.fail(
            R"({} jumps at {}, under a derivative by {}, which would miss the jump. Use "regions" with an "interface" condition.)",
            to_formula(part, {}), *place, coordinate->symbol.name);
      }
    }
  }
}

void refuse_trivial_solution(const Entry& unknowns, const Problem& problem) {
  const auto found = trivial_solution(problem);
  if (!found) return;
  Names values;
  for (std::size_t f = 0; f < found->fields.size(); ++f)
    values.push_back(fmt::format("{} = {}", found->fields[f], found->formulas[f]));
  unknowns.fail(R"(every term is met by {}, whatever the value of {}. Rule that out with one more )"
                R"(condition, such as a slope on a face, or a value inside with "at".)",
                listed(values), listed(found->constants));
}

}  // namespace

void refuse_ill_posed(const Entry& manifest, const Problem& problem) {
  const Entry conditions = manifest["conditions"];
  for (const Term& term : problem.terms) {
    if (term.role == Role::equation) refuse_jumps(problem, term);
    for (const Term& other : problem.terms) {
      if (&other != &term && term.role == Role::condition && other.role == Role::condition) {
        refuse_contradiction(problem, term, other);
      }
    }
  }
  refuse_idle_fields(manifest["equation"], problem);
  refuse_loose_regions(conditions, problem);
  refuse_trivial_solution(manifest["unknowns"], problem);
  if (problem.has_data()) return;
  refuse_too_few_equations(manifest["equation"], problem);
  refuse_missing_initial(conditions, problem);
  refuse_open_faces(conditions, problem);
  refuse_too_few_conditions(conditions, problem);
}

}  // namespace scvhost
