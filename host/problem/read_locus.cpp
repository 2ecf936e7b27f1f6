// The selectors: on, except, at and where.
#include <algorithm>

#include "host/expr/parser.hpp"
#include "host/problem/reading.hpp"

namespace scvhost {
namespace {

struct NamedPatch {
  std::string name;
  Patch patch;
};

/// The faces in space, and then the two ends of time.
std::vector<NamedPatch> named_faces(const Domain& domain) {
  std::vector<NamedPatch> faces;
  for (const Face& face : domain.geometry.faces()) faces.push_back({face.name, {faces.size()}});
  if (domain.time) {
    const Axis& time = domain.coordinates[*domain.time];
    faces.push_back({time.name + "_min", {.fixed = {{*domain.time, time.min}}}});
    faces.push_back({time.name + "_max", {.fixed = {{*domain.time, time.max}}}});
  }
  return faces;
}

bool is_open_boundary(const NamedPatch& face, const Problem& problem) {
  const auto axis = axis_of_face(problem.domain, face.name);
  return face.patch.face && !(axis && problem.joined[*axis]);
}

std::vector<Patch> chosen_faces(const Entry& block, const Problem& problem) {
  const std::vector<NamedPatch> faces = named_faces(problem.domain);
  std::vector<bool> chosen(faces.size());
  const auto choose_boundary = [&] {
    for (std::size_t f = 0; f < faces.size(); ++f) {
      if (is_open_boundary(faces[f], problem)) chosen[f] = true;
    }
  };
  if (!block["on"]) choose_boundary();
  for (const Entry& name : block["on"].items()) {
    if (name.text() == "boundary") {
      choose_boundary();
    } else {
      chosen[name.choice("face", names_of(faces))] = true;
    }
  }
  for (const Entry& name : block["except"].items())
    chosen[name.choice("face", names_of(faces))] = false;
  std::vector<Patch> patches;
  for (std::size_t f = 0; f < faces.size(); ++f) {
    if (chosen[f]) patches.push_back(faces[f].patch);
  }
  return patches;
}

}  // namespace

std::map<std::size_t, double> read_fixed(const Entry& at, const Domain& domain) {
  std::map<std::size_t, double> fixed;
  for (const std::string& name : at.keys()) {
    const std::size_t k =
        at[name].blame([&] { return find_name("coordinate", name, names_of(domain.coordinates)); });
    const double value = fixed[k] = at[name].number();
    const Axis& axis = domain.coordinates[k];
    const double slack = 1e-9 * (axis.max - axis.min);
    if (value < axis.min - slack || value > axis.max + slack) {
      at[name].fail("{} is outside the domain, where {} runs from {} to {}.", value, name, axis.min,
                    axis.max);
    }
  }
  return fixed;
}

std::optional<Expr> read_point_formula(const Entry& entry, Scope& scope) {
  if (!entry) return std::nullopt;
  const Expr formula =
      entry.blame([&] { return parse_formula(entry.formula(), scope).real("this formula"); });
  if (mentions(formula, {SymbolKind::field, SymbolKind::unknown}))
    entry.fail("this may depend on the point, but not on fields or unknowns.");
  return formula;
}

Names region_names(const Domain& domain) {
  Names names(domain.region_count());
  for (std::size_t r = 0; r < names.size(); ++r) names[r] = domain.region_name(r);
  return names;
}

std::optional<std::size_t> axis_of_face(const Domain& domain, const std::string& face) {
  for (const std::size_t k : domain.space) {
    const std::string& axis = domain.coordinates[k].name;
    if (face == axis + "_min" || face == axis + "_max") return k;
  }
  return std::nullopt;
}

bool uses_normal(Value value) {
  return !symbols_in(Exprs{value.re, value.im}, SymbolKind::normal).empty();
}

Locus read_locus(const Entry& block, Habitat habitat, bool needs_normals, std::size_t region,
                 Problem& problem) {
  const Domain& domain = problem.domain;
  std::map<std::size_t, double> fixed = read_fixed(block["at"], domain);
  if (habitat == Habitat::initial) {
    if (!domain.time) block.fail("an initial condition needs a time. Add t to the domain.");
    fixed.emplace(*domain.time, domain.coordinates[*domain.time].min);
  }
  const bool on_faces = block["on"] || block["except"] ||
                        (habitat == Habitat::boundary && (fixed.empty() || needs_normals));
  Locus locus{on_faces ? chosen_faces(block, problem) : std::vector<Patch>(1),
              read_point_formula(block["where"], problem.regions[region].scope), region};
  for (Patch& patch : locus.patches) patch.fixed.insert(fixed.begin(), fixed.end());

  if (needs_normals && !std::ranges::all_of(locus.patches, [](const Patch& patch) {
        return patch.face.has_value();
      })) {
    block.fail("dn and normal exist on the faces in space only, and this holds elsewhere.");
  }
  survey(domain, locus);
  return locus;
}

Locus interface_between(const Domain& domain, std::size_t region, std::size_t beyond) {
  // The later region overrides the earlier, so the boundary between them is the later one's.
  const std::size_t outline = std::max(region, beyond);
  const Names faces = names_of(domain.regions[outline - 1].faces());
  Locus locus{{{position_of(domain.region_name(outline), faces), {}, outline}},
              std::nullopt,
              outline,
              std::min(region, beyond)};
  survey(domain, locus);
  return locus;
}

}  // namespace scvhost
