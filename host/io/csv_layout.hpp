#pragma once

#include <cstddef>
#include <vector>

#include "host/io/cells.hpp"
#include "host/io/selection.hpp"

namespace scvhost {

struct CsvLayout {
  Names header;  ///< Indices, if the wanted columns are.
  Delimiter delimiter = Delimiter::comma;
  std::size_t lines_above_data = 0;
  bool by_index = false;
  Names units;  ///< For each column, from another line than the header; empty if there is none.
  std::vector<Names> under_header;  ///< The lines of units and the like
};

/// Peeks at the top of a file. Titles and comments may hold anything, and the header may itself be
/// a comment, so the header is taken to be the line that names most of the wanted columns.
CsvLayout find_layout(Lines& lines, const std::vector<WantedColumn>& wanted);

}  // namespace scvhost
