// Where a term holds, and how points are drawn there.
//
// Points are [column][point]: every coordinate, then the normal's component along each spatial one
// (zero away from faces), then any observed values.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "host/expr/interval.hpp"
#include "host/model/domain.hpp"

namespace scvhost {

/// The two sides of a face are told apart this far from it, as a share of the domain's extent.
constexpr double side_step = 1e-5;

/// A stretch of a locus that one unit cube maps onto: a face, or the interior.
struct Patch {
  std::optional<std::size_t> face;
  std::map<std::size_t, double> fixed;  ///< Coordinates that do not range
  /// If not 0, `face` is one of this region's shape, and not of the domain.
  std::size_t outline = 0;
  /// In one dimension a face is separate points, and `survey` makes a patch of each. This is where
  /// on the unit interval the face has it.
  std::optional<double> point;

  double yield = 1;    ///< The share of the unit cube that lands in the locus
  double measure = 1;  ///< Of that part, relative to the other patches
};

struct Locus {
  std::vector<Patch> patches;
  std::optional<Expr> where;
  std::size_t region = 0;
  std::optional<std::size_t> beyond;  ///< On an interface: the region that the normal points into
};

/// Gives [count][dimension] points of the unit cube. Each `stream` has its own.
using UnitPoints = std::function<std::vector<double>(std::size_t dimension, std::size_t count,
                                                     std::uint64_t stream)>;

/// The host's own independent points, for what must not depend on a sampler plugin.
UnitPoints random_unit_points(std::uint64_t seed);

/// The symbols that the columns of points stand for.
Exprs point_symbols(const Domain& domain, Graph& graph, std::size_t observed = 0);

/// The last `parts` of `observed` columns, as a real or a complex value.
Value last_observed(const Domain& domain, Graph& graph, std::size_t observed, std::size_t parts);

/// The number of directions in which a patch extends.
std::size_t dimension_of(const Domain& domain, const Patch& patch);

/// Not zero at the points that `where` keeps, which are all if there is none.
Column kept_by(const Domain& domain, std::optional<Expr> where, const Columns& points);

/// At most `most` of the positions below `total`, evenly spread.
std::vector<std::size_t> spread_evenly(std::size_t total, std::size_t most);

/// Finds each patch's yield and measure, and drops those that turn out empty.
void survey(const Domain& domain, Locus& locus);

/// `count` points, shared between the patches by their measure. A patch that is a single point
/// gives that point once.
Columns draw_points(const Domain& domain, const Locus& locus, std::size_t count,
                    const UnitPoints& source);

/// The images of [point][dimension] of a patch's unit cube, less those that are not in the locus.
Columns place_points(const Domain& domain, const Locus& locus, const Patch& patch,
                     std::span<const double> unit);

/// For each column of points, bounds on the image of a box of that cube.
Intervals enclosure(const Domain& domain, const Locus& locus, const Patch& patch,
                    const Intervals& unit);

/// At most how many numbers `draw_points` holds at once.
double numbers_to_draw(const Domain& domain, const Locus& locus, std::size_t count);

/// Which of `points`, drawn on `from`, also belong to `locus`.
std::vector<bool> covered(const Domain& domain, const Locus& locus, const Patch& from,
                          const Columns& points);

}  // namespace scvhost
