#pragma once

// COMSOL exports a column for each time or parameter value, headed like "u (m/s) @ t=0.1". Each
// line of such a file is read as several rows, with t as a column.

#include <cstddef>
#include <optional>
#include <vector>

#include "host/io/selection.hpp"

namespace scvhost {

/// A cell of the line, or else a value from the header.
struct CellSource {
  std::optional<std::size_t> position;
  double value = 0;
};

struct Unfolding {
  ColumnMatch match;
  std::vector<std::vector<CellSource>> rows;  ///< [row of a line][matched column]
};

/// A line is one row, unless a needed column is to be had only from after an "@". `units` has one
/// for each heading, for those that name none themselves.
Unfolding unfold(const Names& header, const Names& units, const std::vector<WantedColumn>& wanted);

}  // namespace scvhost
