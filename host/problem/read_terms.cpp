// The equation and the conditions, as terms.
#include <algorithm>
#include <set>

#include "host/problem/reading.hpp"

namespace scvhost {
namespace {

/// `weight` and `scale` give one value for all residuals, or one for each by name.
Entry entry_for(const Entry& entry, const std::string& residual) {
  return entry.is_object() ? entry[residual] : entry;
}

Expr read_weight(const Entry& entry, Scope& scope) {
  if (!entry) return scope.graph().constant(1);
  const Expr weight = *read_point_formula(entry, scope);
  if (weight.constant().value_or(0) < 0) entry.fail("a weight may not be negative.");
  return weight;
}

void refuse_untrainable(const Entry& block, const NamedValue& residual) {
  const auto is_fixed = [](Expr part) {
    return !mentions(part, {SymbolKind::field, SymbolKind::unknown});
  };
  const auto [re, im] = residual.value;
  if (is_fixed(re) && is_fixed(im))
    block.fail("the residual \"{}\" holds no field and no unknown.", residual.name);
  if ((is_fixed(re) && !re.is(0)) || (is_fixed(im) && !im.is(0))) {
    block.fail(
        "the residual \"{}\" is complex, and no field can cancel its {} part. Make the field "
        "complex, or take re(...).",
        residual.name, is_fixed(im) ? "imaginary" : "real");
  }
}

/// One block of the manifest, traced in each region.
struct TracedBlock {
  Instance instance;
  Role role;
  std::vector<TracedCondition> in_region;
};

class TermReader {
 public:
  explicit TermReader(Problem& problem)
      : problem_(problem), domain_(problem.domain), region_names_(region_names(domain_)) {}

  void add(const TracedBlock& traced) {
    const Plugin& plugin = *traced.instance.plugin;
    const Entry& block = traced.instance.block;
    const auto& periodicity = traced.in_region[0].periodicity;
    if (periodicity && periodicity->exact && traced.in_region[0].residuals.empty()) return;
    name_ = block["name"]
                .or_text(unused_name(traced.role == Role::equation ? "equation" : plugin.name))
                .text();
    if (position_of(name_, names_)) block["name"].fail("two terms are named \"{}\".", name_);
    names_.push_back(name_);

    const std::size_t before = problem_.terms.size() + problem_.free.size();
    if (plugin.has(SCV_FLAG_INTERFACE)) {
      add_interfaces(traced);
    } else {
      const Entry only = block["region"];
      for (std::size_t region = 0; region < domain_.region_count(); ++region) {
        if (only && only.choice("region", region_names_) != region) continue;
        add_term(traced, traced.in_region[region].residuals, locus_of(traced, region));
      }
    }
    if (problem_.terms.size() + problem_.free.size() == before) {
      block.fail("this selects no points. Check on, except, at and where against the domain.");
    }
  }

 private:
  std::string unused_name(const std::string& stem) const {
    std::string name = stem;
    for (int k = 2; position_of(name, names_); ++k) name = fmt::format("{}_{}", stem, k);
    return name;
  }

  Locus locus_of(const TracedBlock& traced, std::size_t region) {
    const auto& [residuals, periodicity] = traced.in_region[region];
    if (periodicity) {
      const std::size_t k = periodicity->coordinate;
      Locus lower{{{.fixed = {{k, domain_.coordinates[k].min}}}}, std::nullopt, region};
      survey(domain_, lower);
      return lower;
    }
    Habitat habitat = traced.role == Role::equation ? Habitat::interior : Habitat::boundary;
    if (traced.instance.plugin->has(SCV_FLAG_INITIAL)) habitat = Habitat::initial;
    const bool needs_normals = std::ranges::any_of(residuals, uses_normal, &NamedValue::value);
    return read_locus(traced.instance.block, habitat, needs_normals, region, problem_);
  }

  void add_interfaces(const TracedBlock& traced) {
    const Entry& block = traced.instance.block;
    for (const char* key : {"except", "at", "where", "region"}) {
      if (block[key]) block[key].fail("an interface is selected by \"on\" alone.");
    }
    if (!block["on"]) block.fail("name the region whose boundary this is, in \"on\".");
    std::set<std::size_t> named;  // The boundary between two of these is the first one's
    for (const Entry& name : block["on"].items()) {
      const std::size_t own = name.choice("region", region_names_);
      if (!named.insert(own).second) continue;
      for (std::size_t other = 0; other < domain_.region_count(); ++other) {
        if (named.contains(other)) continue;
        std::vector<NamedValue> jumps = traced.in_region[own].residuals;
        for (std::size_t k = 0; k < jumps.size(); ++k) {
          const Value jump = jumps[k].value - traced.in_region[other].residuals.at(k).value;
          jumps[k].value = own > other ? jump : jump.map(with_normal_reversed);
        }
        add_term(traced, jumps, interface_between(domain_, own, other));
      }
    }
  }

  /// An interface's points carry the normal out of the later of its two regions.
  static Expr with_normal_reversed(Expr expr) {
    return substitute(
        expr, [](Expr symbol) { return symbol->is(SymbolKind::normal) ? -symbol : symbol; });
  }

  void add_term(const TracedBlock& traced, const std::vector<NamedValue>& residuals, Locus locus) {
    if (locus.patches.empty()) return;
    if (residuals.empty()) return problem_.free.push_back(std::move(locus));
    const Entry& block = traced.instance.block;
    std::string name = name_;
    if (!domain_.regions.empty()) name += " in " + region_names_[locus.region];
    if (locus.beyond) name += " and " + region_names_[*locus.beyond];
    for (const char* key : {"weight", "scale"}) {
      if (block[key].is_object()) block[key].allow(names_of(residuals));
    }
    Term term =
        make_term(name, block, traced.role, residuals, problem_.regions[locus.region].scope);
    if (block["points"]) term.count = block["points"].count(1, max_points);
    term.locus = std::move(locus);
    problem_.terms.push_back(std::move(term));
  }

  Problem& problem_;
  const Domain& domain_;
  Names region_names_, names_;
  std::string name_;  ///< Of the block being added
};

}  // namespace

Term make_term(std::string name, const Entry& block, Role role,
               const std::vector<NamedValue>& residuals, Scope& scope) {
  Term term{std::move(name), block, role};
  for (const NamedValue& residual : residuals) {
    refuse_untrainable(block, residual);
    const Entry scale = entry_for(block["scale"], residual.name);
    term.residuals.push_back({residual.name, residual.value,
                              read_weight(entry_for(block["weight"], residual.name), scope),
                              scale ? std::optional(scale.positive()) : std::nullopt});
  }
  return term;
}

void read_terms(const Entry& manifest, const Instance& equation, const Registry& registry,
                Problem& problem) {
  std::vector<TracedBlock> blocks{{equation, Role::equation}};
  for (const Setting& setting : problem.regions) blocks[0].in_region.push_back({setting.equation});

  // Which faces make up "boundary" depends on every periodic condition, wherever it stands.
  problem.periodic.resize(problem.domain.coordinates.size());
  problem.joined = problem.periodic;
  for (const Entry& entry : manifest["conditions"].items()) {
    TracedBlock traced{instantiate(registry, Kind::condition, entry), Role::condition};
    for (Setting& setting : problem.regions)
      traced.in_region.push_back(trace_condition(traced.instance, setting));
    if (const auto& periodicity = traced.in_region[0].periodicity) {
      for (const char* key : {"on", "except", "at", "where", "region"}) {
        if (entry[key]) entry[key].fail("a periodic condition joins two whole faces.");
      }
      problem.joined[periodicity->coordinate] = true;
      if (periodicity->exact) problem.periodic[periodicity->coordinate] = true;
    }
    blocks.push_back(std::move(traced));
  }

  TermReader reader(problem);
  for (const TracedBlock& traced : blocks) {
    reader.add(traced);
    const std::string record = record_of(*traced.instance.plugin);
    if (!position_of(record, problem.plugins)) problem.plugins.push_back(record);
  }
}

}  // namespace scvhost
