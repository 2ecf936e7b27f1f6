#pragma once

// Excel's workbook (ECMA-376, part 1, section 18): a ZIP archive of XML parts.

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace scvhost {

/// What stands for cells that hold a number, but not one that may be used.
inline constexpr std::string_view date_cell = "(date)";
inline constexpr std::string_view unsaved_formula_cell = "(formula)";

struct Sheet {
  std::string name;
  bool hidden;
  /// A line for each row, with each cell in quotes and tabs between them. Rows below the first
  /// thousand end at their last value.
  std::function<std::string()> text;
};

std::vector<Sheet> sheets_in(const std::filesystem::path& file);

}  // namespace scvhost
