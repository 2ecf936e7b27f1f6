#include "host/cli/understood.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "host/expr/print.hpp"
#include "host/problem/diagnosis.hpp"
#include "host/problem/features.hpp"
#include "host/problem/identifiability.hpp"
#include "host/report/result.hpp"

namespace scvhost {
namespace {

/// Nothing, if there is only the heading row.
std::string section(std::string_view title, const std::vector<Names>& rows) {
  return rows.size() > 1 ? fmt::format("{}\n{}\n", title, aligned(rows)) : "";
}

std::string span_of(const Column& values) {
  const auto [least, most] = std::ranges::minmax(values);
  return fmt::format("{:g} to {:g}", least, most);
}

std::string formula_of(Value value, const Problem& problem) {
  const Names coordinates = names_of(problem.domain.coordinates);
  const std::string real = to_formula(value.re, coordinates);
  return value.is_real() ? real
                         : fmt::format("{} + i*({})", real, to_formula(value.im, coordinates));
}

std::string coordinates_section(const Problem& problem) {
  const Domain& domain = problem.domain;
  std::vector<Names> rows{{"coordinate", "range", "role"}};
  for (std::size_t k = 0; k < domain.coordinates.size(); ++k) {
    const auto& [name, min, max] = domain.coordinates[k];
    std::string role = domain.time == k ? "time" : "space";
    if (k + domain.parameters >= domain.coordinates.size()) role = "parameter";
    if (problem.joined[k]) role += problem.periodic[k] ? ", periodic" : ", periodic by penalty";
    rows.push_back({name, span_of({min, max}), role});
  }
  return section("Domain", rows);
}

std::string fields_section(const Problem& problem, const Scales& scales) {
  std::vector<Names> rows{{"field", "offset", "size", ""}};
  for (const Field& field : problem.fields) {
    Names remarks;
    if (!field.region) remarks.emplace_back("unknown");
    if (field.region && !problem.domain.regions.empty())
      remarks.push_back("in " + problem.domain.region_name(*field.region));
    if (field.ansatz) {
      remarks.push_back(fmt::format("{}, where {} is the network's output",
                                    formula_of(*field.ansatz, problem), field.name));
    }
    for (const Expr part : field.parts()) {
      const FieldScale scale = scales.components[part->symbol.index];
      rows.push_back({part->symbol.name, fmt::format("{:.3g}", scale.offset),
                      fmt::format("{:.3g}", scale.size),
                      fmt::format("{}", fmt::join(remarks, "; "))});
    }
  }
  return section("Fields", rows);
}

std::string unknowns_section(const Problem& problem) {
  const auto bound = [](std::optional<double> value) {
    return value ? fmt::format("{:g}", *value) : "none";
  };
  std::vector<Names> rows{{"unknown", "guess", "min", "max"}};
  for (const UnknownConstant& constant : problem.constants)
    rows.push_back(
        {constant.name, bound(constant.guess), bound(constant.min), bound(constant.max)});
  return section("Unknown constants", rows);
}

std::string place_of(const Term& term, const Domain& domain) {
  if (term.role == Role::data) return "at the observations";
  const Locus& locus = term.locus;
  if (locus.beyond) {
    return fmt::format("on the interface, with the normal from {} into {}",
                       domain.region_name(locus.region), domain.region_name(*locus.beyond));
  }
  Names places;
  for (const Patch& patch : locus.patches) {
    Names words;
    if (patch.face) words.push_back("on " + domain.geometry.faces()[*patch.face].name);
    for (const auto& [k, value] : patch.fixed)
      words.push_back(fmt::format("at {} = {:g}", domain.coordinates[k].name, value));
    places.push_back(words.empty() ? "inside" : fmt::format("{}", fmt::join(words, " ")));
  }
  places.erase(std::ranges::unique(places).begin(), places.end());
  return listed(places) +
         (locus.where ? ", where " + to_formula(*locus.where, names_of(domain.coordinates)) : "");
}

/// An observed column is named after what it observes, and a field on an interface after its side.
Value with_telling_names(const Problem& problem, const Term& term, const Residual& residual) {
  return residual.value.map([&](Expr part) {
    return substitute(part, [&](Expr leaf) {
      Symbol symbol = leaf->symbol;
      if (leaf->is(SymbolKind::observed)) symbol.name = "observed(" + residual.name + ")";
      if (leaf->is(SymbolKind::field) && term.locus.beyond) {
        if (const auto region = problem.fields[problem.field_of(leaf)].region)
          symbol.name = problem.domain.region_name(*region) + "." + symbol.name;
      }
      return leaf.graph->symbol(std::move(symbol), leaf->args);
    });
  });
}

std::string terms_section(const Solver::View& view) {
  const Problem& problem = view.problem;
  std::string text = "Terms\n";
  for (std::size_t t = 0; t < problem.terms.size(); ++t) {
    const Term& term = problem.terms[t];
    const std::size_t count = row_count(view.points[t]);
    text += fmt::format("  {}: {} point{} {}\n", term.name, count, count == 1 ? "" : "s",
                        place_of(term, problem.domain));
    for (std::size_t r = 0; r < term.residuals.size(); ++r) {
      const Residual& residual = term.residuals[r];
      text += fmt::format(
          "    {}: {} = 0    [scale {:.3g}{}]\n", residual.name,
          formula_of(with_telling_names(problem, term, residual), problem),
          residual.scale.value_or(view.residual_scales[t][r]),
          residual.weight.is(1) ? "" : ", weight " + formula_of(residual.weight, problem));
    }
  }
  return text + "\n";
}

/// The components of a flat face's normal. Of any other, one point's.
std::string normal_of(const Domain& domain, std::size_t face) {
  Columns points(domain.coordinates.size() + domain.space.size());
  for (const FacePart& part : parts_of_face(domain, face)) append_rows(points, part.points);
  if (row_count(points) == 0) return "";
  Column normal;
  bool is_flat = true;
  for (const Column& component : std::span(points).subspan(domain.coordinates.size())) {
    const auto [least, most] = std::ranges::minmax(component);
    is_flat = is_flat && most - least < 1e-9;
    normal.push_back(component[0] + 0.0);  // Never -0
  }
  const std::string text = fmt::format("({:.3g})", fmt::join(normal, ", "));
  return is_flat ? text
                 : fmt::format("{} at ({:.3g})", text, fmt::join(domain.position(points, 0), ", "));
}

std::string faces_section(const Problem& problem) {
  std::vector<Names> rows{{"face", "outward normal", "covered", "by"}};
  for (const FaceCoverage& face : face_coverage(problem)) {
    rows.push_back({face.face, normal_of(problem.domain, rows.size() - 1),
                    fmt::format("{:.0f}%", 100 * std::max(0.0, face.share)),
                    face.conditions.empty() ? "nothing" : listed(face.conditions)});
  }
  return section("Faces", rows);
}

std::string data_section(const Problem& problem) {
  const Domain& domain = problem.domain;
  std::vector<Names> rows{{"term", "column", "range"}};
  for (const Term& term : problem.terms) {
    if (term.role != Role::data) continue;
    for (std::size_t k = 0; k < domain.coordinates.size(); ++k)
      rows.push_back({term.name, domain.coordinates[k].name, span_of(term.given[k])});
    const std::size_t first_observed = term.given.size() - term.observed;
    for (const Residual& residual : term.residuals) {
      const Exprs parts =
          symbols_in(Exprs{residual.value.re, residual.value.im}, SymbolKind::observed);
      for (const Expr part : parts) {
        const char* suffix = part == std::ranges::min(parts) ? ".re" : ".im";
        rows.push_back({term.name, residual.name + (parts.size() == 1 ? "" : suffix),
                        span_of(term.given[first_observed + part->symbol.index])});
      }
    }
  }
  return section("Data", rows);
}

std::string units_section(const Problem& problem) {
  if (problem.units.empty()) return "";
  return fmt::format("Units, which are not converted\n  {}\n\n", fmt::join(problem.units, "\n  "));
}

}  // namespace

Names notes_on(const Problem& problem) {
  Names notes = floating_fields(problem);
  for (std::string& note : notes)
    note += " is fixed only up to a constant: no term holds its value.";
  return notes;
}

std::string problem_as_understood(const Solver& solver) {
  const Problem& problem = solver.problem();
  const Solver::View view = solver.view();
  std::string text = coordinates_section(problem) + fields_section(problem, view.scales) +
                     unknowns_section(problem) + terms_section(view) + faces_section(problem) +
                     data_section(problem) + units_section(problem);
  if (const auto time = problem.domain.time) {
    const Axis& window = view.problem.domain.coordinates[*time];
    const Axis& whole = problem.domain.coordinates[*time];
    if (window.min != whole.min || window.max != whole.max) {
      text +=
          fmt::format("Time is solved in windows. These terms are for {} from {:g} to {:g}.\n\n",
                      window.name, window.min, window.max);
    }
  }
  for (const Feature& feature : problem.features)
    text += fmt::format("Points gather around {}.\n", describe(problem.domain, feature));
  if (!problem.features.empty()) text += "\n";
  for (const std::string& doubt : doubts_of_identifiability(problem))
    text += fmt::format("The run will be untrusted, since {}\n\n", doubt);
  for (const std::string& note : notes_on(problem)) text += note + "\n\n";
  text.pop_back();
  return text;
}

}  // namespace scvhost
