#pragma once

#include "host/base/names.hpp"
#include "host/expr/callable.hpp"

namespace scvhost {

constexpr std::size_t max_grid_axes = 4;

/// Values at every combination of the knots of some axes.
struct Grid {
  Names axes;
  Columns knots;  ///< [axis][knot], rising
  Column values;  ///< With the last axis fastest
  bool is_cubic = true;
};

/// Sorts rows of [axis..., value] into a grid. An InputError unless they fill one exactly once.
Grid grid_from_rows(Names axes, const Columns& rows);

/// The tensor-product spline through a grid: not-a-knot cubic, which has two continuous
/// derivatives and reproduces cubics, or else linear. A point outside the grid is an InputError.
std::shared_ptr<const Callable> interpolate(const std::string& name, Grid grid);

/// Whether this calls a table at an argument that is trained, and so may leave it.
bool is_continued_call(Expr expr);

/// 1 where the arguments of such a call are in the table, to a thousandth of its range. A solution
/// that meets a condition at the table's very end is outside by as much as its error.
Expr is_in_table(Expr call);

/// `expr`, with NaN for the value of each such call outside its table.
Expr within_tables(Expr expr);

}  // namespace scvhost
