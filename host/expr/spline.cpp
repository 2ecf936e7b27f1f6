// Between knots x0 and x1, with h = x1 - x0, b = (x - x0)/h and a = 1 - b, a cubic spline is
//   a y0 + b y1 + (a³ - a) h²/6 m0 + (b³ - b) h²/6 m1,
// where the moments m are its second derivatives at the knots. They are linear in y, so a tensor
// product needs one array for each subset of the axes: the values, with moments taken along those.
#include "host/expr/spline.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "host/base/error.hpp"

namespace scvhost {
namespace {

/// This share of an axis beyond its ends counts as the end: float32 rounds a coordinate so far.
constexpr double slack = 1e-6, trained_slack = 1e-3;

Column moments_of(const Column& x, const Column& y) {
  const std::size_t n = x.size();
  Column m(n);
  if (n == 2) return m;
  const auto h = [&](std::size_t k) { return x[k + 1] - x[k]; };
  // A continuous slope at inner knot k: below m[k-1] + diagonal m[k] + above m[k+1] = right side.
  Column below(n), diagonal(n), above(n);
  for (std::size_t k = 1; k + 1 < n; ++k) {
    below[k] = h(k - 1);
    diagonal[k] = 2 * (h(k - 1) + h(k));
    above[k] = h(k);
    m[k] = 6 * ((y[k + 1] - y[k]) / h(k) - (y[k] - y[k - 1]) / h(k - 1));
  }
  if (n == 3) return Column(n, m[1] / (3 * (h(0) + h(1))));

  // Not a knot: the moment at each end continues the line through its two neighbours'.
  const double first = h(0) / h(1);
  const double last = h(n - 2) / h(n - 3);
  diagonal[1] += below[1] * (1 + first);
  above[1] -= below[1] * first;
  diagonal[n - 2] += above[n - 2] * (1 + last);
  below[n - 2] -= above[n - 2] * last;
  for (std::size_t k = 2; k + 1 < n; ++k) {
    const double factor = below[k] / diagonal[k - 1];
    diagonal[k] -= factor * above[k - 1];
    m[k] -= factor * m[k - 1];
  }
  for (std::size_t k = n - 2; k > 0; --k) m[k] = (m[k] - above[k] * m[k + 1]) / diagonal[k];
  m[0] = m[1] + first * (m[1] - m[2]);
  m[n - 1] = m[n - 2] + last * (m[n - 2] - m[n - 3]);
  return m;
}

/// The moments of every line of `values` whose entries are `stride` apart.
Column moments_along(const Column& knots, std::size_t stride, Column values) {
  Column line(knots.size());
  for (std::size_t block = 0; block < values.size(); block += stride * knots.size()) {
    for (std::size_t start = block; start < block + stride; ++start) {
      for (std::size_t k = 0; k < line.size(); ++k) line[k] = values[start + k * stride];
      const Column moments = moments_of(knots, line);
      for (std::size_t k = 0; k < line.size(); ++k) values[start + k * stride] = moments[k];
    }
  }
  return values;
}

/// The factors of y0, y1, m0 and m1 in one derivative of the spline, and the position of x0.
struct Stencil {
  std::size_t knot;
  std::array<double, 4> weights;
};

Stencil stencil_at(const Column& knots, double x, std::ptrdiff_t order) {
  if (const double end = std::clamp(x, knots.front(), knots.back()); x < end || x > end) {
    Stencil line = stencil_at(knots, end, order);
    const Stencil slope = stencil_at(knots, end, 1);
    for (std::size_t k = 0; k < line.weights.size(); ++k) {
      if (order == 0) line.weights[k] += (x - end) * slope.weights[k];
      // Within the slack, the curvature is still that of the end.
      if (order > 1 && std::abs(x - end) > slack * (knots.back() - knots.front()))
        line.weights[k] = 0;
    }
    return line;
  }
  const auto upper = std::upper_bound(knots.begin() + 1, knots.end() - 1, x);
  const auto knot = static_cast<std::size_t>(upper - knots.begin()) - 1;
  const double h = *upper - knots[knot];
  const double b = (x - knots[knot]) / h;
  const double a = 1 - b;
  switch (order) {
    case 0: return {knot, {a, b, (a * a - 1) * a * h * h / 6, (b * b - 1) * b * h * h / 6}};
    case 1: return {knot, {-1 / h, 1 / h, (1 - 3 * a * a) * h / 6, (3 * b * b - 1) * h / 6}};
    case 2: return {knot, {0, 0, a, b}};
    default: return {knot, {0, 0, -1 / h, 1 / h}};
  }
}

std::string point_text(const Names& axes, const Columns& points, std::size_t n) {
  Names parts;
  for (std::size_t k = 0; k < axes.size(); ++k)
    parts.push_back(fmt::format("{} = {:.9g}", axes[k], points[k][n]));
  return fmt::to_string(fmt::join(parts, ", "));
}

class Spline {
 public:
  Spline(std::string name, std::shared_ptr<const Grid> grid)
      : name_(std::move(name)), grid_(std::move(grid)), arrays_{grid_->values} {
    std::size_t stride = grid_->values.size();
    for (const Column& knots : grid_->knots) {
      strides_.push_back(stride /= knots.size());
      const std::size_t known = grid_->is_cubic ? arrays_.size() : 0;
      for (std::size_t k = 0; k < known; ++k)
        arrays_.push_back(moments_along(knots, stride, arrays_[k]));
    }
  }

  Column operator()(const Derivative& derivative, const Columns& points) const {
    Column values(row_count(points));
    std::vector<Stencil> stencils(points.size());
    for (std::size_t n = 0; n < values.size(); ++n) {
      for (std::size_t k = 0; k < points.size(); ++k) {
        stencils[k] = stencil_at(grid_->knots[k], points[k][n], std::ranges::count(derivative, k));
      }
      values[n] = sum(stencils, 0, 0, 0);
    }
    return values;
  }

  void require_inside(const Columns& points) const {
    for (std::size_t n = 0; n < row_count(points); ++n) {
      for (std::size_t axis = 0; axis < points.size(); ++axis) require_inside(points, axis, n);
    }
  }

 private:
  void require_inside(const Columns& points, std::size_t axis, std::size_t n) const {
    const double min = grid_->knots[axis].front();
    const double max = grid_->knots[axis].back();
    const double x = points[axis][n];
    if (x < min - slack * (max - min) || x > max + slack * (max - min)) {
      throw OutOfRange(
          "the table \"{0}\" has no value at {1}: its {2} runs from {3} to {4}, and a table is "
          "never extrapolated. Extend it, or hold the argument in range with "
          "min(max({2}, {3}), {4}).",
          name_, point_text(grid_->axes, points, n), grid_->axes[axis], min, max);
    }
  }

  /// Over the stencils of `axis` and later ones, within one array and from one position in it.
  double sum(const std::vector<Stencil>& stencils, std::size_t axis, std::size_t array,
             std::size_t position) const {
    if (axis == stencils.size()) return arrays_[array][position];
    const auto& [knot, weights] = stencils[axis];
    double total = 0;
    for (std::size_t k = 0; k < (grid_->is_cubic ? 4U : 2U); ++k) {
      total += weights[k] * sum(stencils, axis + 1, array | (k / 2) << axis,
                                position + (knot + k % 2) * strides_[axis]);
    }
    return total;
  }

  std::string name_;
  std::shared_ptr<const Grid> grid_;
  Columns arrays_;  ///< Bit k of the position says that moments were taken along axis k
  std::vector<std::size_t> strides_;
};

double grid_size(const Columns& knots) {
  double size = 1;
  for (const Column& axis : knots) size *= static_cast<double>(axis.size());
  return size;
}

}  // namespace

Grid grid_from_rows(Names axes, const Columns& rows) {
  Grid grid{std::move(axes), {rows.begin(), rows.end() - 1}};
  std::vector<std::size_t> sizes;
  for (Column& knots : grid.knots) {
    std::ranges::sort(knots);
    knots.erase(std::ranges::unique(knots).begin(), knots.end());
    sizes.push_back(knots.size());
  }
  if (grid_size(grid.knots) > static_cast<double>(row_count(rows))) {
    throw InputError(
        "a table needs a value at each point of a grid, and these {} rows do not fill the {} "
        "that their values of {} span.",
        row_count(rows), fmt::join(sizes, " x "), listed(grid.axes));
  }
  grid.values.assign(row_count(rows), std::nan(""));
  for (std::size_t n = 0; n < row_count(rows); ++n) {
    std::size_t position = 0;
    for (std::size_t k = 0; k < sizes.size(); ++k) {
      const auto knot = std::ranges::lower_bound(grid.knots[k], rows[k][n]) - grid.knots[k].begin();
      position = position * sizes[k] + static_cast<std::size_t>(knot);
    }
    if (std::isnan(rows.back()[n]))
      throw InputError("the value at {} is missing.", point_text(grid.axes, rows, n));
    if (!std::isnan(grid.values[position]))
      throw InputError("the point {} is given twice.", point_text(grid.axes, rows, n));
    grid.values[position] = rows.back()[n];
  }
  return grid;
}

std::shared_ptr<const Callable> interpolate(const std::string& name, Grid grid) {
  if (grid.axes.empty() || grid.axes.size() > max_grid_axes ||
      grid_size(grid.knots) != static_cast<double>(grid.values.size())) {
    throw InputError("the table \"{}\" is not a grid of 1 to {} axes.", name, max_grid_axes);
  }
  Callable table{name, {}, grid.is_cubic ? 3U : 1U};
  for (std::size_t k = 0; k < grid.axes.size(); ++k) {
    const Column& knots = grid.knots[k];
    if (knots.size() < 2 || std::ranges::adjacent_find(knots, std::greater_equal()) != knots.end())
      throw InputError("the table \"{}\" needs two or more values of {}.", name, grid.axes[k]);
    table.arguments.push_back({grid.axes[k]});
  }
  table.grid = std::make_shared<const Grid>(std::move(grid));
  const auto spline = std::make_shared<const Spline>(name, table.grid);
  table.evaluate = [spline](const Derivative& derivative, const Columns& points) {
    return (*spline)(derivative, points);
  };
  table.continued = std::make_shared<const Callable>(table);
  table.evaluate = [spline](const Derivative& derivative, const Columns& points) {
    spline->require_inside(points);
    return (*spline)(derivative, points);
  };
  return std::make_shared<const Callable>(std::move(table));
}

bool is_continued_call(Expr expr) {
  return expr->op == Op::call && expr->callable->grid && !expr->callable->continued;
}

Expr is_in_table(Expr call) {
  Graph& graph = *call.graph;
  Expr inside = graph.constant(1);
  for (std::size_t k = 0; k < call->args.size(); ++k) {
    const Column& knots = call->callable->grid->knots[k];
    const Expr distance = apply(Op::abs, {call->args[k] - (knots.front() + knots.back()) / 2});
    const double reach = (0.5 + trained_slack) * (knots.back() - knots.front());
    inside = inside * apply(Op::less_equal, {distance, graph.constant(reach)});
  }
  return inside;
}

Expr within_tables(Expr expr) {
  if (expr.graph->called.empty()) return expr;
  return rebuild(expr, [](Expr part) {
    if (!is_continued_call(part)) return part;
    return apply(Op::where, {is_in_table(part), part, part.graph->constant(std::nan(""))});
  });
}

}  // namespace scvhost
