#include "host/pinn/predictor.hpp"

#include <algorithm>

#include "host/base/error.hpp"
#include "host/expr/parser.hpp"
#include "host/expr/spline.hpp"
#include "host/problem/reading.hpp"

namespace scvhost {
namespace {

std::vector<Value> parsed(const std::vector<NamedFormula>& formulas, const Quantities& quantities,
                          Scope scope) {
  for (const auto& [name, value] : quantities) scope.declare(name, value);
  std::vector<Value> values;
  values.reserve(formulas.size());
  for (const NamedFormula& formula : formulas) {
    values.push_back(at_place(formula.name, [&] {
      const Value value = parse_formula(formula.formula, scope);
      if (uses_normal(value))
        throw InputError("dn and normal exist on faces only. Use a derivative such as u_x.");
      return value.map(within_tables);
    }));
  }
  return values;
}

/// A point outside the domain belongs to the region that it is just outside of.
std::size_t nearest_region(const Domain& domain, const Columns& points, std::size_t row) {
  if (domain.regions.empty()) return 0;
  Point position = domain.position(points, row);
  for (std::size_t k = 0; k < position.size(); ++k) {
    const Axis& axis = domain.coordinates[domain.space[k]];
    position[k] = std::clamp(position[k], axis.min, axis.max);
  }
  return domain.region_at(position,
                          domain.geometry.touches(position) ? file_rounding : model_reach);
}

}  // namespace

Predictor::Predictor(const Model& model, const std::vector<NamedFormula>& formulas)
    : model_(model) {
  std::vector<std::vector<Value>> in_piece;
  for (const Window& window : model.windows) {
    for (const Quantities& quantities : window.regions) {
      in_piece.push_back(parsed(formulas, quantities, model.domain.make_scope(*window.graph)));
    }
  }
  std::vector<Exprs> outputs(in_piece.size());
  for (std::size_t f = 0; f < formulas.size(); ++f) {
    const bool is_real =
        std::ranges::all_of(in_piece, [&](const auto& values) { return values[f].is_real(); });
    columns_.push_back(formulas[f].name + (is_real ? "" : ".re"));
    if (!is_real) columns_.push_back(formulas[f].name + ".im");
    for (std::size_t p = 0; p < in_piece.size(); ++p) {
      outputs[p].push_back(in_piece[p][f].re);
      if (!is_real) outputs[p].push_back(in_piece[p][f].im);
    }
  }
  for (std::size_t p = 0; p < outputs.size(); ++p) {
    const Window& window = model.windows[p / model.domain.region_count()];
    pieces_.emplace_back(window.networks, window.constants,
                         model.domain.make_scope(*window.graph).coordinates(), outputs[p]);
  }
}

Columns Predictor::operator()(const Columns& points) const {
  const std::vector<Window>& windows = model_.windows;
  if (pieces_.size() == 1) return pieces_[0](points, windows[0].parameters);

  const Domain& domain = model_.domain;
  std::vector<std::vector<std::size_t>> rows(pieces_.size());
  for (std::size_t n = 0; n < row_count(points); ++n) {
    const auto window = std::partition_point(
        windows.begin(), windows.end() - 1,
        [&](const Window& each) { return each.end < points[*domain.time][n]; });
    const auto first = static_cast<std::size_t>(window - windows.begin()) * domain.region_count();
    rows[first + nearest_region(domain, points, n)].push_back(n);
  }
  Columns values(columns_.size(), Column(row_count(points)));
  for (std::size_t p = 0; p < pieces_.size(); ++p) {
    const Columns part =
        pieces_[p](take_rows(points, rows[p]), windows[p / domain.region_count()].parameters);
    for (std::size_t c = 0; c < values.size(); ++c) {
      for (std::size_t n = 0; n < rows[p].size(); ++n) values[c][rows[p][n]] = part[c][n];
    }
  }
  return values;
}

bool is_covered(const Model& model, const Columns& points, std::size_t row) {
  if (const auto time = model.domain.time) {
    const auto& [name, start, end] = model.domain.coordinates[*time];
    const double reached = model.windows.back().end;
    if (reached < end && points[*time][row] > reached + file_rounding * (reached - start))
      return false;
  }
  return model.domain.holds(points, row, model_reach);
}

std::vector<NamedFormula> as_formulas(const Names& names) {
  std::vector<NamedFormula> formulas;
  for (const std::string& name : names) formulas.push_back({name, name});
  return formulas;
}

std::vector<double> identified_constants(const Model& model) {
  Columns corner;
  for (const Axis& axis : model.domain.coordinates) corner.push_back({axis.min});
  std::vector<double> values;
  for (const Column& column : Predictor(model, as_formulas(model.constants))(corner))
    values.push_back(column[0]);
  return values;
}

}  // namespace scvhost
