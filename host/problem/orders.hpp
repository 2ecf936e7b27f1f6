// How many conditions a system of equations needs, from which derivatives stand in which of them.
//
// Pair each equation with a field of its own, so that the orders along an axis have the largest
// sum. That sum is the order of the system (Jacobi's bound), and the number of conditions that the
// two ends of the axis need together: 2 for Laplace's equation, and 4 for a beam or Stokes flow.
#pragma once

#include <optional>
#include <vector>

namespace scvhost {

/// [equation][field]: the highest derivative of the field there, or none if it does not appear.
using Orders = std::vector<std::vector<std::optional<std::size_t>>>;

/// For each of `fields`, its equation in a pairing that leaves out the fewest fields, and among
/// those has the largest sum of orders.
std::vector<std::optional<std::size_t>> pair_with_equations(const Orders& orders,
                                                            std::size_t fields);

/// A field, and all whose equations depend on it. They can change while the others stay.
struct Subsystem {
  std::vector<bool> fields;
  std::size_t order = 0;
};

/// One for each field. None unless equations and fields pair off with none left over.
std::vector<Subsystem> subsystems_of(const Orders& orders, std::size_t fields);

}  // namespace scvhost
