// Observations from files, as terms.
#include <spdlog/spdlog.h>

#include <algorithm>
#include <cmath>

#include "host/problem/reading.hpp"

namespace scvhost {
namespace {

/// The names that a column may have: what varies with the solution, and is not tied to a face.
std::vector<NamedValue> observable(Scope& scope) {
  std::vector<NamedValue> quantities;
  for (const std::string& name : scope.names()) {
    const Value value = scope.value_of(name);
    if (!symbols_in(Exprs{value.re, value.im}, SymbolKind::field).empty() && !uses_normal(value))
      quantities.push_back({name, value});
  }
  return quantities;
}

Names column_names(const NamedValue& quantity) {
  if (quantity.value.is_real()) return {quantity.name};
  return {quantity.name + ".re", quantity.name + ".im"};
}

/// Quantities that are observed at the same rows of one region make one term.
using Groups =
    std::map<std::pair<std::size_t, std::vector<std::size_t>>, std::vector<const Observation*>>;

Groups group_by_rows(const Observations& table, const std::vector<std::size_t>& inside,
                     const Domain& domain) {
  Groups groups;
  for (const Observation& quantity : table.quantities) {
    std::map<std::size_t, std::vector<std::size_t>> in_region;
    for (const std::size_t n : inside) {
      if (std::ranges::none_of(quantity.parts,
                               [&](const Column& part) { return std::isnan(part[n]); })) {
        in_region[domain.region_at(domain.position(table.points, n))].push_back(n);
      }
    }
    for (const auto& rows : in_region) groups[rows].push_back(&quantity);
  }
  return groups;
}

/// Those of `rows` that `where` and `region` keep, thinned evenly to at most `points`.
std::vector<std::size_t> selected_rows(const Entry& block, std::vector<std::size_t> rows,
                                       const Columns& points, Problem& problem) {
  const Domain& domain = problem.domain;
  const Names regions = region_names(domain);
  Columns kept;
  for (Setting& setting : problem.regions)
    kept.push_back(kept_by(domain, read_point_formula(block["where"], setting.scope), points));
  const std::size_t any = regions.size();
  const std::size_t only = block["region"] ? block["region"].choice("region", regions) : any;
  std::erase_if(rows, [&](std::size_t n) {
    const std::size_t region = domain.region_at(domain.position(points, n));
    return kept[region][n] == 0 || (only != any && region != only);
  });
  if (!block["points"]) return rows;
  std::vector thinned = spread_evenly(rows.size(), block["points"].count(1, max_points));
  for (std::size_t& n : thinned) n = rows[n];
  return thinned;
}

/// Takes the coordinates out of `table`, but for those that `at` gives. No point has a normal.
Columns take_points(Table& table, const Entry& at, const Domain& domain) {
  const std::map<std::size_t, double> fixed = read_fixed(at, domain);
  const std::size_t rows = row_count(table.columns);
  Columns points;
  for (const Axis& axis : domain.coordinates) {
    const auto k = position_of(axis.name, table.names);
    if (k && at[axis.name])
      at[axis.name].fail("the file has its own column for this. Use \"where\".");
    points.push_back(k ? std::move(table.columns[*k]) : Column(rows, fixed.at(points.size())));
  }
  points.resize(points.size() + domain.space.size(), Column(rows));
  return points;
}

void add_block(const Entry& block, const std::string& default_name, Problem& problem) {
  Names keys = file_keys;
  keys.insert(keys.end(), {"name", "weight", "scale", "where", "region", "points"});
  block.allow(keys);
  const Domain& domain = problem.domain;
  const Observations table = read_observations(block, domain, problem.regions[0].scope);
  problem.units.append_range(table.units);
  for (const char* key : {"weight", "scale"}) {
    if (block[key].is_object()) block[key].allow(names_of(table.quantities));
  }
  const Groups groups = group_by_rows(
      table, selected_rows(block, rows_inside(block, domain, table.points), table.points, problem),
      domain);
  if (groups.empty())
    block.fail("{} has no observations inside the domain, or none that is selected.",
               block["file"].text());

  for (const auto& [where, quantities] : groups) {
    const auto& [region, rows] = where;
    Scope& scope = problem.regions[region].scope;
    Columns columns = take_rows(table.points, rows);
    std::vector<NamedValue> residuals;
    std::size_t observed = 0;
    for (const Observation* quantity : quantities) {
      std::ranges::move(take_rows(quantity->parts, rows), std::back_inserter(columns));
      observed += quantity->parts.size();
      const Value measured =
          last_observed(domain, *problem.graph, observed, quantity->parts.size());
      residuals.push_back({quantity->name, scope.lookup(quantity->name) - measured});
    }
    std::string name = block["name"].or_text(default_name).text();
    if (quantities.size() < table.quantities.size()) name += " of " + listed(names_of(residuals));
    if (!domain.regions.empty()) name += " in " + domain.region_name(region);
    if (position_of(name, names_of(problem.terms)))
      block["name"].fail("two terms are named \"{}\".", name);
    Term& term = problem.terms.emplace_back(make_term(name, block, Role::data, residuals, scope));
    term.locus.region = region;
    term.given = std::move(columns);
    term.observed = observed;
  }
}

}  // namespace

TableSource read_source(const Entry& block) {
  TableSource source{block["file"].path()};
  for (const std::string& name : block["columns"].keys()) {
    source.columns.emplace_back(name, block["columns"][name].formula());
  }
  if (block["rows"]) source.rows = block["rows"].text();
  if (block["missing"]) source.missing = block["missing"].number();
  source.axes = block["axes"].texts();
  if (block["sheet"]) source.sheet = block["sheet"].text();
  if (block["decimal"]) source.decimal = ".,"[block["decimal"].choice("mark", {".", ","})];
  return source;
}

std::vector<std::size_t> rows_inside(const Entry& block, const Domain& domain,
                                     const Columns& points) {
  const bool drop = block["outside"].or_text("error").choice("choice", {"error", "drop"}) == 1;
  std::vector<std::size_t> rows;
  for (std::size_t n = 0; n < row_count(points); ++n) {
    if (domain.holds(points, n)) {
      rows.push_back(n);
    } else if (!drop) {
      block.fail(
          R"(observation {} of {}, at {}, is outside the domain. Check its units, which are not converted; or, to leave such rows out, add "outside": "drop".)",
          n + 1, block["file"].text(), domain.describe(points, n));
    }
  }
  if (rows.size() < row_count(points)) {
    spdlog::info("{}: left out {} rows outside the domain", block.place(),
                 row_count(points) - rows.size());
  }
  return rows;
}

Observations read_observations(const Entry& block, const Domain& domain, Scope& scope) {
  const std::vector<NamedValue> quantities = observable(scope);
  TableRequest request;
  for (const Axis& axis : domain.coordinates)
    (block["at"][axis.name] ? request.optional : request.required).push_back(axis.name);
  for (const NamedValue& quantity : quantities) {
    std::ranges::move(column_names(quantity), std::back_inserter(request.optional));
  }
  Table table = block.blame([&] { return read_table(read_source(block), request); });
  const std::string file = block["file"].text();
  if (!table.ignored.empty()) spdlog::info("{}: ignored {}", file, listed(table.ignored));

  Observations found{take_points(table, block["at"], domain)};
  if (const std::string units = units_of(table); !units.empty())
    found.units = {file + ": " + units};
  for (const NamedValue& quantity : quantities) {
    const Names names = column_names(quantity);
    Observation observation{quantity.name};
    for (const std::string& name : names) {
      if (const auto k = position_of(name, table.names))
        observation.parts.push_back(std::move(table.columns[*k]));
    }
    if (observation.parts.empty()) continue;
    if (observation.parts.size() < names.size())
      block.fail("{} needs both {}.", file, listed(names));
    found.quantities.push_back(std::move(observation));
  }
  if (found.quantities.empty()) {
    block.fail(R"({} has no column for any of {}. Say which is which in "columns".)", file,
               listed(request.optional));
  }
  return found;
}

void read_data(const Entry& manifest, Problem& problem) {
  std::size_t number = 0;
  for (const Entry& block : manifest["data"].items()) {
    ++number;
    add_block(block, number == 1 ? "data" : fmt::format("data_{}", number), problem);
  }
}

}  // namespace scvhost
