#include "host/problem/diagnosis.hpp"

#include <algorithm>

namespace scvhost {

Columns trial_points_on(const Domain& domain, Locus locus, const Patch& patch) {
  constexpr std::size_t count = 256;
  locus.patches = {patch};
  return draw_points(domain, locus, count, random_unit_points(1));
}

std::vector<FacePart> parts_of_face(const Domain& domain, std::size_t face) {
  std::vector<FacePart> parts;
  for (std::size_t region = 0; region < domain.region_count(); ++region) {
    Locus locus{{{face}}, std::nullopt, region};
    survey(domain, locus);
    for (const Patch& patch : locus.patches)
      parts.push_back({region, patch, trial_points_on(domain, locus, patch)});
  }
  return parts;
}

std::vector<FaceCoverage> face_coverage(const Problem& problem) {
  const Domain& domain = problem.domain;
  std::vector<std::pair<std::string, Locus>> conditions;
  for (const Term& term : problem.terms) {
    if (term.role == Role::condition) conditions.emplace_back(term.name, term.locus);
  }
  for (const Locus& locus : problem.free) conditions.emplace_back("free", locus);
  for (const std::size_t k : domain.space) {
    if (!problem.joined[k]) continue;
    const Axis& axis = domain.coordinates[k];
    for (std::size_t region = 0; region < domain.region_count(); ++region) {
      conditions.emplace_back(
          "periodic",
          Locus{{{.fixed = {{k, axis.min}}}, {.fixed = {{k, axis.max}}}}, std::nullopt, region});
    }
  }

  std::vector<FaceCoverage> faces;
  for (const Face& face : domain.geometry.faces()) {
    FaceCoverage coverage{face.name, {}, 1};
    for (const auto& [region, patch, points] : parts_of_face(domain, faces.size())) {
      std::vector<bool> open(row_count(points), true);
      for (const auto& [name, locus] : conditions) {
        if (locus.region != region) continue;
        const std::vector<bool> inside = covered(domain, locus, patch, points);
        if (std::ranges::contains(inside, true) && !position_of(name, coverage.conditions))
          coverage.conditions.push_back(name);
        for (std::size_t n = 0; n < open.size(); ++n) open[n] = open[n] && !inside[n];
      }
      coverage.share -= patch.measure / face.measure *
                        static_cast<double>(std::ranges::count(open, true)) /
                        static_cast<double>(open.size());
    }
    if (coverage.conditions.empty()) coverage.share = 0;
    faces.push_back(std::move(coverage));
  }
  return faces;
}

Names floating_fields(const Problem& problem) {
  Names anchored;
  for (const Term& term : problem.terms) {
    for (const Expr part : real_parts(term)) {
      Exprs values = symbols_in(Exprs{problem.through_ansatz(part)}, SymbolKind::field);
      // A periodic or an interface condition compares two values, and so fixes neither.
      const bool compares = term.locus.beyond || std::ranges::any_of(values, [&](Expr leaf) {
                              return leaf->args != problem.coordinates();
                            });
      for (const Expr leaf : values) {
        if (leaf->symbol.derivative.empty() && !compares) anchored.push_back(leaf->symbol.name);
      }
    }
  }
  Names floating;
  for (const Field& field : problem.fields) {
    if (!position_of(field.value.re->symbol.name, anchored) && !position_of(field.name, floating))
      floating.push_back(field.name);
  }
  return floating;
}

}  // namespace scvhost
