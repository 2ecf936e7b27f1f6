// Counts equations against fields, and conditions against orders. The counts are necessary for a
// unique solution and not sufficient, so whatever is in doubt counts in the manifest's favour.
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <ranges>

#include "host/expr/calculus.hpp"
#include "host/expr/tape.hpp"
#include "host/problem/diagnosis.hpp"
#include "host/problem/orders.hpp"
#include "host/problem/reading.hpp"
#include "host/problem/sensitivity.hpp"

namespace scvhost {
namespace {

constexpr std::size_t unlimited = std::numeric_limits<int>::max();

bool holds_inside(const Problem& problem, const Term& term) {
  return std::ranges::any_of(term.locus.patches, [&](const Patch& patch) {
    return dimension_of(problem.domain, patch) == problem.domain.coordinates.size();
  });
}

Names components_in(Expr row) {
  Names names;
  for (const Expr leaf : symbols_in({&row, 1}, SymbolKind::field)) {
    if (!position_of(leaf->symbol.name, names)) names.push_back(leaf->symbol.name);
  }
  return names;
}

/// The real equations of one region, and the real components that they are to decide.
struct System {
  Exprs equations;
  Names components;

  System(const Problem& problem, std::size_t region) {
    for (const Term& term : problem.terms) {
      if (term.locus.region == region && holds_inside(problem, term))
        equations.append_range(real_parts(term));
    }
    for (const Field& field : problem.fields) {
      if (field.region != region || field.ansatz) continue;
      for (const Expr part : field.parts()) {
        if (!lives_on_faces(problem, part)) components.push_back(part->symbol.name);
      }
    }
  }

  /// No equation holds it, and a condition ties it to another field: a store on a wall, say.
  bool lives_on_faces(const Problem& problem, Expr component) const {
    const auto holds = [&](Expr row) {
      return std::ranges::contains(components_in(row), component->symbol.name);
    };
    const auto ties = [&](Expr row) { return holds(row) && components_in(row).size() > 1; };
    return std::ranges::none_of(equations, holds) &&
           std::ranges::any_of(problem.terms, [&](const Term& term) {
             return std::ranges::any_of(real_parts(term), ties);
           });
  }

  /// The highest derivative of a component in any equation, in space.
  std::size_t order_of(const Domain& domain, const std::string& component) const {
    std::size_t order = 0;
    for (const Expr leaf : symbols_in(equations, SymbolKind::field)) {
      const Derivative& derivative = leaf->symbol.derivative;
      if (leaf->symbol.name == component)
        order = std::max(order, derivative.size() - std::ranges::count(derivative, domain.time));
    }
    return order;
  }

  /// A first derivative counts only with a constant coefficient. Any other may vanish on a face,
  /// as the speed of a flow does on a wall, and then needs no condition there.
  Orders orders(std::optional<std::size_t> axis) const {
    Orders orders(equations.size(), Orders::value_type(components.size()));
    for (const auto& [equation, row] : std::views::zip(equations, orders)) {
      for (const Expr leaf : symbols_in({&equation, 1}, SymbolKind::field)) {
        const auto f = position_of(leaf->symbol.name, components);
        if (!f) continue;
        auto order = static_cast<std::size_t>(std::ranges::count(leaf->symbol.derivative, axis));
        if (order == 1 && !differentiate(equation, leaf).constant()) order = 0;
        row[*f] = std::max(order, row[*f].value_or(0));
      }
    }
    return orders;
  }
};

/// The real residuals of a condition that hold any of the components.
Exprs rows_on(const Term& term, const Names& components) {
  Exprs rows = real_parts(term);
  std::erase_if(rows, [&](Expr row) {
    const Names held = components_in(row);
    return std::ranges::find_first_of(held, components) == held.end();
  });
  return rows;
}

struct Side : FacePart {
  std::string name;  ///< Of the face
};

class ConditionCount {
 public:
  ConditionCount(const Entry& conditions, const Problem& problem)
      : conditions_(conditions),
        problem_(problem),
        domain_(problem.domain),
        floating_(floating_fields(problem)) {
    for (std::size_t region = 0; region < domain_.region_count(); ++region)
      systems_.emplace_back(problem, region);
    for (const auto& [f, face] : std::views::enumerate(domain_.geometry.faces())) {
      for (FacePart& part : parts_of_face(domain_, f))
        sides_.push_back({std::move(part), face.name});
    }
  }

  void check() {
    if (domain_.space.size() == 1) {
      check_rods();
    } else {
      check_faces();
    }
    for (const Term& term : problem_.terms) {
      if (term.locus.beyond) check_interface(term.locus);
    }
  }

 private:
  /// What some fields need, on the two ends of an axis together.
  struct Need {
    std::string field;
    Names components;
    std::size_t order;
  };

  /// The least along any of the axes and in any of the regions, with the fewest fields first.
  std::vector<Need> needs(std::span<const std::size_t> axes,
                          std::initializer_list<std::size_t> regions) const {
    std::vector<Need> all;
    for (const std::size_t region : regions) {
      const System& system = systems_[region];
      for (const std::size_t axis : axes) {
        const auto subsystems = subsystems_of(system.orders(axis), system.components.size());
        if (subsystems.empty()) return {};
        all.resize(subsystems.size(), {.order = unlimited});
        for (const auto& [need, name, found] :
             std::views::zip(all, system.components, subsystems)) {
          need.field = name;
          need.order = std::min(need.order, found.order);
          for (const auto& [component, is_in] : std::views::zip(system.components, found.fields)) {
            if (is_in && !position_of(component, need.components))
              need.components.push_back(component);
          }
        }
      }
    }
    std::ranges::stable_sort(all, {}, [](const Need& need) { return need.components.size(); });
    return all;
  }

  /// Whether the coefficient of a highest derivative vanishes there, as r does in r u_rr + 2 u_r.
  /// Being finite then serves as a condition.
  bool is_singular(const Side& side) const {
    for (const Expr equation : systems_[side.region].equations) {
      for (const Expr leaf : symbols_in({&equation, 1}, SymbolKind::field)) {
        const Expr slope = differentiate(equation, leaf);
        const std::size_t order = leaf->symbol.derivative.size();
        if (order < 2 || order < systems_[side.region].order_of(domain_, leaf->symbol.name) ||
            mentions(slope, {SymbolKind::field, SymbolKind::unknown}))
          continue;
        const Exprs inputs = point_symbols(domain_, *problem_.graph);
        const Columns inside = scaling_points(problem_, problem_.terms.front());
        if (mean_distance(evaluate(inputs, Exprs{slope}, side.points)[0]) <
            1e-12 * mean_distance(evaluate(inputs, Exprs{slope}, inside)[0]))
          return true;
      }
    }
    return false;
  }

  /// Whether this gives a pressure: a field of first order among others of second. That marks an
  /// opening, where the flow is commonly left free.
  bool opens(Expr row, const System& system) const {
    const auto pin = as_pin(row, problem_.coordinates());
    return pin && domain_.space.size() > 1 &&
           system.order_of(domain_, pin->component->symbol.name) == 1 &&
           std::ranges::any_of(system.components, [&](const std::string& other) {
             return system.order_of(domain_, other) == 2;
           });
  }

  /// The different rows that hold on nearly all of a side.
  std::size_t given_on(const Side& side, const Names& components) const {
    std::vector<std::set<Expr>> rows(row_count(side.points));
    std::vector<bool> is_free(rows.size());
    const auto add = [&](const Locus& locus, const Exprs& own, bool frees) {
      if (locus.region != side.region) return;
      const std::vector<bool> inside = covered(domain_, locus, side.patch, side.points);
      for (std::size_t n = 0; n < rows.size(); ++n) {
        if (inside[n]) rows[n].insert_range(own);
        is_free[n] = is_free[n] || (inside[n] && frees);
      }
    };
    for (const Term& term : problem_.terms) {
      if (term.role != Role::condition) continue;
      const Exprs own = rows_on(term, components);
      add(term.locus, own,
          std::ranges::any_of(own, [&](Expr row) { return opens(row, systems_[side.region]); }));
    }
    for (const Locus& locus : problem_.free) add(locus, {}, true);
    std::vector<std::size_t> counts(rows.size());
    for (std::size_t n = 0; n < rows.size(); ++n)
      counts[n] = is_free[n] ? unlimited : rows[n].size();
    std::ranges::sort(counts);
    return counts.empty() || is_singular(side) ? unlimited : counts[counts.size() / 50];
  }

  /// The rows that hold at a fixed value of a coordinate, strictly between two others.
  std::size_t given_between(std::size_t axis, double from, double to,
                            const Names& components) const {
    std::size_t rows = 0;
    for (const Term& term : problem_.terms) {
      for (const Patch& patch : term.locus.patches) {
        const auto at = patch.fixed.find(axis);
        if (!patch.face && at != patch.fixed.end() && from < at->second && at->second < to)
          rows += rows_on(term, components).size();
      }
    }
    return rows;
  }

  [[noreturn]] void refuse(const Need& need, std::size_t wanted, std::size_t given,
                           const std::string& where) const {
    conditions_.fail(
        R"({} needs {} condition{} {}, and has {}, so the solution is not unique. Add {} more on )"
        R"({}, or declare a face "free" if that is on purpose.)",
        need.field, wanted, wanted == 1 ? "" : "s", where, given, wanted - given,
        fmt::join(need.components, " or "));
  }

  void check_ends(std::size_t axis, const Side& low, const Side& high, const std::string& where) {
    for (const Need& need : needs({&axis, 1}, {low.region, high.region})) {
      const std::size_t given =
          given_on(low, need.components) + given_on(high, need.components) +
          given_between(axis, low.points[axis][0], high.points[axis][0], need.components);
      // In one dimension a free level is one constant of integration, and only gets a note.
      std::size_t levels = 0;
      for (const std::string& name : need.components)
        levels += domain_.space.size() == 1 && position_of(name, floating_) ? 1 : 0;
      if (given + levels < need.order) refuse(need, need.order, given, where);
    }
  }

  /// Each stretch between two boundary points takes its conditions at either end, or inside.
  void check_rods() {
    const std::size_t axis = domain_.space[0];
    if (problem_.joined[axis]) return;
    const auto position = [&](const Side& side) { return side.points[axis][0]; };
    std::ranges::sort(sides_, {}, position);
    for (std::size_t k = 0; k + 1 < sides_.size(); k += 2) {
      check_ends(axis, sides_[k], sides_[k + 1],
                 fmt::format("for {} from {:g} to {:g}", domain_.coordinates[axis].name,
                             position(sides_[k]), position(sides_[k + 1])));
    }
  }

  /// Opposite walls share the conditions of their axis. Any other face needs half of them.
  void check_faces() {
    for (const Side& side : sides_) {
      const auto axis = axis_of_face(domain_, side.name);
      if (axis && problem_.joined[*axis]) continue;
      bool is_opposed = false;
      for (const Side& other : sides_) {
        if (!axis || other.name == side.name || axis_of_face(domain_, other.name) != axis) continue;
        is_opposed = true;
        if (side.patch.face < other.patch.face)
          check_ends(*axis, side, other, fmt::format("on {} and {}", side.name, other.name));
      }
      if (is_opposed) continue;
      for (const Need& need : needs(axis ? std::span(&*axis, 1) : domain_.space, {side.region})) {
        const std::size_t given = given_on(side, need.components);
        if (given < need.order / 2) refuse(need, need.order / 2, given, "on " + side.name);
      }
    }
  }

  void check_interface(const Locus& locus) {
    for (const Need& need : needs(domain_.space, {locus.region, *locus.beyond})) {
      // A support or a heater may be `at` the interface, in place of a flux that is continuous.
      std::size_t given = 0;
      for (const std::size_t axis : domain_.space) {
        const Axis& range = domain_.coordinates[axis];
        given += given_between(axis, range.min, range.max, need.components);
      }
      for (const Term& term : problem_.terms) {
        if (term.locus.region == locus.region && term.locus.beyond == locus.beyond)
          given += rows_on(term, need.components).size();
      }
      if (given >= need.order) continue;
      conditions_.fail(
          R"(between {} and {}, {} needs {} quantities in "continuous", and has {}, so the )"
          R"(solution is not unique. A flux must be continuous as well as a value.)",
          domain_.region_name(locus.region), domain_.region_name(*locus.beyond), need.field,
          need.order, given);
    }
  }

  const Entry& conditions_;
  const Problem& problem_;
  const Domain& domain_;
  Names floating_;
  std::vector<System> systems_;  ///< By region
  std::vector<Side> sides_;
};

}  // namespace

void refuse_too_few_equations(const Entry& equation, const Problem& problem) {
  for (std::size_t region = 0; region < problem.domain.region_count(); ++region) {
    const System system(problem, region);
    if (system.equations.empty()) continue;
    const std::size_t count = system.components.size();
    const auto equation_of = pair_with_equations(system.orders(problem.domain.time), count);
    Names left_out;
    for (const auto& [name, paired] : std::views::zip(system.components, equation_of)) {
      if (!paired) left_out.push_back(name);
    }
    if (left_out.empty()) continue;
    equation.fail(
        "no equation is left for {}, so the solution is not unique. Each of {} needs one of its "
        "own, and only {} can have one.",
        listed(left_out), listed(system.components), count - left_out.size());
  }
}

void refuse_too_few_conditions(const Entry& conditions, const Problem& problem) {
  const auto has_ansatz = [](const Field& field) { return field.ansatz.has_value(); };
  if (!problem.domain.space.empty() && std::ranges::none_of(problem.fields, has_ansatz))
    ConditionCount(conditions, problem).check();
}

}  // namespace scvhost
