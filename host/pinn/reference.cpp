#include "host/pinn/reference.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <scv/random.hpp>

#include "host/expr/calculus.hpp"
#include "host/expr/parser.hpp"
#include "host/expr/tape.hpp"
#include "host/pinn/predictor.hpp"
#include "host/problem/reading.hpp"

namespace scvhost {
namespace {

constexpr std::size_t formula_points = 20'000;

/// Along a coordinate that `up_to` names, drawn points share this many values.
constexpr double levels = 16;

bool is_known(Value value) {
  return !mentions(value.re, {SymbolKind::field, SymbolKind::unknown, SymbolKind::normal}) &&
         !mentions(value.im, {SymbolKind::field, SymbolKind::unknown, SymbolKind::normal});
}

std::vector<std::size_t> axes_of(const Entry& list, const Domain& domain) {
  std::vector<std::size_t> axes;
  for (const Entry& name : list.items())
    axes.push_back(name.choice("coordinate", names_of(domain.coordinates)));
  return axes;
}

class ReferenceReader {
 public:
  ReferenceReader(const Entry& entry, Problem& problem)
      : entry_(entry), problem_(problem), domain_(problem.domain) {}

  Reference read() {
    if (entry_["file"]) read_file();
    for (const std::string& name : entry_["values"].keys())
      read_formula(name, entry_["values"][name]);
    for (const std::string& name : entry_["score"].keys()) read_score(name, entry_["score"][name]);
    entry_["up_to"].allow(names_of(reference_.expectations));
    for (Expectation& expectation : reference_.expectations) {
      if (entry_["up_to"][expectation.name].exists())
        group(expectation, entry_["up_to"][expectation.name]);
    }
    if (reference_.expectations.empty()) entry_.fail(R"(give "values", a "file" or both.)");
    return std::move(reference_);
  }

 private:
  Scope& scope(std::size_t region = 0) { return problem_.regions[region].scope; }

  void add(const Entry& source, const std::string& name, const std::string& formula,
           const Columns& points, const Columns& values) {
    if (position_of(name, names_of(reference_.expectations)))
      source.fail("the reference gives {} twice.", name);
    std::vector<std::size_t> rows;
    for (std::size_t n = 0; n < row_count(points); ++n) {
      if (std::isfinite(values[0][n]) && std::isfinite(values[1][n])) rows.push_back(n);
    }
    if (rows.empty()) source.fail("the reference has no finite value of {} in the domain.", name);
    reference_.expectations.push_back(
        {name, formula, take_rows(points, rows), take_rows(values, rows)});
  }

  void read_file() {
    const Observations table = read_observations(entry_, domain_, scope());
    problem_.units.append_range(table.units);
    const std::vector<std::size_t> rows = rows_inside(entry_, domain_, table.points);
    file_ = take_rows(table.points, rows);
    for (const Observation& quantity : table.quantities) {
      Columns values = take_rows(quantity.parts, rows);
      file_.insert(file_.end(), values.begin(), values.end());
      observed_ += values.size();
      from_file_.formulas[quantity.name].assign(
          domain_.region_count(),
          last_observed(domain_, *problem_.graph, observed_, values.size()));
      values.resize(2, Column(rows.size()));
      add(entry_["file"], quantity.name, quantity.name, file_, values);
    }
  }

  /// Evaluates what `in_region` gives at random points of the whole domain.
  void add_formula(const Entry& entry, const std::string& name, const std::string& formula,
                   const std::function<Value(std::size_t)>& in_region) {
    Columns points(domain_.coordinates.size() + domain_.space.size());
    Columns values(2);
    for (std::size_t region = 0; region < domain_.region_count(); ++region) {
      const Value value = entry.blame([&] { return in_region(region); });
      if (!is_known(value))
        entry.fail("this needs fields or unknowns that the reference does not give.");
      Locus inside{std::vector<Patch>(1), std::nullopt, region};
      survey(domain_, inside);
      if (inside.patches.empty()) continue;
      const double share = inside.patches[0].yield / domain_.geometry.fill();
      Columns part =
          draw_points(domain_, inside, 1 + static_cast<std::size_t>(share * formula_points),
                      random_unit_points(4));
      for (const std::size_t k : axes_of(entry_["up_to"][name], domain_)) {
        const auto& [_, min, max] = domain_.coordinates[k];
        for (double& x : part[k])
          x = std::lerp(min, max, (std::floor(levels * (x - min) / (max - min)) + 0.5) / levels);
      }
      append_rows(values, evaluate(point_symbols(domain_, *problem_.graph),
                                   Exprs{value.re, value.im}, part));
      append_rows(points, part);
    }
    add(entry, name, formula, points, values);
  }

  void read_formula(const std::string& name, const Entry& entry) {
    add_formula(entry, name, name, [&](std::size_t region) {
      const Value value = parse_formula(entry.formula(), scope(region));
      if (scope(region).lookup(name).is_real()) value.real("the reference of a real quantity");
      reference_.formulas[name].push_back(value);
      return value;
    });
  }

  void read_score(const std::string& name, const Entry& entry) {
    const auto through = [&](const Reference& side, std::size_t region) {
      return entry.blame([&] { return parse_formula(entry.formula(), scope(region)); })
          .map([&](Expr part) { return through_reference(part, side, problem_); });
    };
    const Value on_file = through(from_file_, 0);
    if (file_.empty() || !is_known(on_file)) {
      return add_formula(entry, name, entry.formula(),
                         [&](std::size_t region) { return through(reference_, region); });
    }
    add(entry, name, entry.formula(), file_,
        evaluate(point_symbols(domain_, *problem_.graph, observed_), Exprs{on_file.re, on_file.im},
                 file_));
  }

  void group(Expectation& expectation, const Entry& entry) const {
    const std::vector<std::size_t> axes = axes_of(entry, domain_);
    std::map<std::vector<double>, std::size_t> numbers;
    std::vector<std::size_t>& groups = expectation.groups.emplace();
    for (std::size_t n = 0; n < row_count(expectation.points); ++n) {
      std::vector<double> key;
      key.reserve(axes.size());
      for (const std::size_t k : axes) key.push_back(expectation.points[k][n]);
      groups.push_back(numbers.try_emplace(key, numbers.size()).first->second);
    }
    if (groups.size() < 2 * numbers.size()) {
      entry.fail(
          "too few of the reference's points share these coordinates to tell an added function "
          "from an error.");
    }
  }

  const Entry& entry_;
  Problem& problem_;
  const Domain& domain_;
  Reference reference_;
  Reference from_file_;  ///< Its formulas are the file's columns
  Columns file_;
  std::size_t observed_ = 0;
};

void remove_group_means(Column& values, const std::vector<std::size_t>& groups) {
  std::map<std::size_t, std::pair<double, double>> sums;
  for (std::size_t n = 0; n < values.size(); ++n) {
    sums[groups[n]].first += values[n];
    sums[groups[n]].second += 1;
  }
  for (std::size_t n = 0; n < values.size(); ++n)
    values[n] -= sums[groups[n]].first / sums[groups[n]].second;
}

ErrorNorms score(const Model& model, Expectation expectation) {
  auto& [name, formula, points, wanted, groups] = expectation;
  Columns predicted = Predictor(model, {{name, formula}})(points);
  predicted.resize(2, Column(row_count(points)));
  const Columns errors = errors_of(predicted, wanted, groups);
  if (groups) {
    for (Column& part : wanted) remove_group_means(part, *groups);
  }
  double error = 0;
  double size = 0;
  double largest = 0;
  for (std::size_t n = 0; n < row_count(points); ++n) {
    const std::complex difference(errors[0][n], errors[1][n]);
    error += std::norm(difference);
    size += std::norm(std::complex(wanted[0][n], wanted[1][n]));
    largest = std::max(largest, std::abs(difference));
  }
  return {name, std::sqrt(error / size), error / static_cast<double>(row_count(points)), largest};
}

}  // namespace

Expectation Expectation::part(const std::vector<std::size_t>& rows) const {
  Expectation some{name, formula, take_rows(points, rows), take_rows(values, rows)};
  if (groups) {
    some.groups.emplace();
    for (const std::size_t row : rows) some.groups->push_back((*groups)[row]);
  }
  return some;
}

Columns errors_of(Columns predicted, const Columns& expected,
                  const std::optional<std::vector<std::size_t>>& groups) {
  for (std::size_t p = 0; p < predicted.size(); ++p) {
    Column& part = predicted[p];
    if (p < expected.size()) std::ranges::transform(part, expected[p], part.begin(), std::minus());
    if (groups) remove_group_means(part, *groups);
  }
  return predicted;
}

Reference read_reference(const Entry& entry, Problem& problem) {
  if (!entry) return {};
  Names keys = file_keys;
  keys.insert(keys.end(), {"values", "score", "up_to"});
  entry.allow(keys);
  return ReferenceReader(entry, problem).read();
}

Expr through_reference(Expr expr, const Reference& reference, const Problem& problem) {
  const auto& given = reference.formulas;
  return substitute(expr, [&](Expr leaf) -> std::optional<Expr> {
    if (leaf->is(SymbolKind::unknown)) {
      const std::string& name = leaf->symbol.name;
      return given.contains(name) ? std::optional(given.at(name)[0].re) : std::nullopt;
    }
    if (!leaf->is(SymbolKind::field)) return std::nullopt;
    const Field& field = problem.fields[problem.field_of(leaf)];
    if (!given.contains(field.name)) return std::nullopt;
    const Value value = given.at(field.name)[field.region.value_or(0)];
    const Expr part = leaf->symbol.index == field.value.re->symbol.index ? value.re : value.im;
    // A file's column has no derivatives.
    if (mentions(part, {SymbolKind::observed}) && !leaf->symbol.derivative.empty())
      return std::nullopt;
    return substitute_fields(leaf, problem.coordinates(), Exprs(problem.components, part));
  });
}

std::vector<ErrorNorms> score(const Model& model, const Reference& reference,
                              std::optional<std::size_t> most) {
  std::vector<ErrorNorms> errors;
  for (const Expectation& expectation : reference.expectations) {
    const std::size_t count = row_count(expectation.points);
    const bool is_thinned = most && count > *most;
    // At random, since a stride could fall in step with a grid.
    scv::Random random(0, 0);
    std::vector<std::size_t> rows(is_thinned ? *most : count);
    for (std::size_t n = 0; n < rows.size(); ++n) rows[n] = is_thinned ? random.below(count) : n;
    errors.push_back(score(model, expectation.part(rows)));
  }
  return errors;
}

}  // namespace scvhost
