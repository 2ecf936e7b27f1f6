#pragma once

// What a column's heading says besides its name.

#include <string_view>

namespace scvhost {

/// "T (K)", "T [K]" and "T/K" have the name "T" and the remark "K".
struct ColumnHeading {
  std::string_view name;
  std::string_view remark;  ///< In brackets it may be anything, such as "std".
};

/// Leaves out COMSOL's " @ t=0". A slash counts only before a unit, since "x/L" is a ratio.
ColumnHeading split_heading(std::string_view text);

/// Whether the text is made of known units, as "kg/(m s^2)" is.
bool is_unit(std::string_view text);

bool is_unit_of_time(std::string_view text);
bool is_unit_of_temperature(std::string_view text);

/// Such as "std" or "max": a word that makes a column a statistic of its name.
bool is_statistic(std::string_view text);

}  // namespace scvhost
