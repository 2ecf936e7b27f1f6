#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "host/base/columns.hpp"
#include "host/base/names.hpp"

namespace scvhost {

/// A user's file of points and values, and how to read it. docs/files.md has the formats.
struct TableSource {
  std::filesystem::path file;
  /// Our name, then the file's: a header, an array's name or a 0-based index. If not empty, only
  /// these and the required columns are used.
  std::vector<std::pair<std::string, std::string>> columns;
  std::string rows;               ///< A Python slice over the data rows; empty for all.
  std::optional<double> missing;  ///< A value that means not observed.
  Names axes;                     ///< For arrays on a grid: our coordinates in the arrays' order.
  std::string sheet;              ///< Of a workbook; empty for the one that has the columns.
  std::optional<char> decimal;    ///< For text: '.' or ','. The other separates thousands.
};

struct TableRequest {
  Names required;  ///< Coordinates, which may have no gaps.
  Names optional;  ///< Fields and definitions.
};

struct Table {
  Names names;      ///< The required columns, then the optional ones found, in the order asked.
  Columns columns;  ///< Finite, or NaN for not observed.
  Names ignored;    ///< What else the file holds.
  Names units;      ///< For each name, as the file gives it, or empty. None is converted.
};

/// `x in "mm" and T in "°F"`; empty if the file gives no unit.
std::string units_of(const Table& table);

/// At least one row, or an InputError that starts with the file's name.
Table read_table(const TableSource& source, const TableRequest& request);

/// The same in pieces, in the file's order. Delimited text is read in bounded memory.
void stream_table(const TableSource& source, const TableRequest& request,
                  const std::function<void(Table&&)>& consume);

}  // namespace scvhost
