// Functions that the op set cannot say: a plugin's, or a table. A node of the graph stands for one
// derivative of one of them, and a tape calls back for its values.
#pragma once

#include "host/base/columns.hpp"
#include "host/expr/graph.hpp"

namespace scvhost {

struct Grid;

struct Callable {
  enum class Range { varying, constant, whole };
  struct Argument {
    std::string name;
    Range range = Range::varying;
  };

  std::string name;
  std::vector<Argument> arguments;
  std::size_t highest_derivative = 0;
  /// From [argument][point] to [point]. Several threads may call it at once.
  std::function<Column(const Derivative& derivative, const Columns& arguments)> evaluate;
  /// What a table interpolates, for the model file. Null for a plugin's function.
  std::shared_ptr<const Grid> grid;
  /// A table's twin, which goes on in straight lines past its ends. It serves where an argument is
  /// being trained, since only the solution has to stay inside.
  std::shared_ptr<const Callable> continued;

  bool has(const Derivative& derivative) const { return derivative.size() <= highest_derivative; }
  /// `evaluate`, or NaN for a derivative that it lacks. Estimates of scale may ask for one.
  Column operator()(const Derivative& derivative, const Columns& points) const;
};

/// A derivative of the function at `args`; a constant if they all are.
Expr apply(std::shared_ptr<const Callable> callable, Exprs args, Derivative derivative = {});

/// `expr`, or an InputError if it needs a derivative that a function lacks.
Expr require_derivatives(Expr expr);

/// An InputError unless formulas can call something by this name and mean nothing else.
void require_function_name(std::string_view name);

}  // namespace scvhost
