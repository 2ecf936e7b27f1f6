#pragma once

// Which columns and rows of a file are read. Every format shares this.

#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/cells.hpp"
#include "host/io/table.hpp"

namespace scvhost {

struct WantedColumn {
  std::string name;
  std::string in_file;
  bool needed;  ///< Required, or named in `columns`.
  bool required = false;
};

using Wanted = std::vector<WantedColumn>;

/// The request with `columns` applied, required columns first.
std::vector<WantedColumn> wanted_columns(const TableSource& source, const TableRequest& request);

/// Whether the file's name `held` can mean `wanted`, apart from letter case and a remark.
bool resembles(std::string_view held, std::string_view wanted);

struct ColumnMatch {
  Names names;                         ///< Ours.
  std::vector<std::size_t> positions;  ///< Of each among the file's.
  Names ignored;
  Names units;  ///< For each name; empty if the file gives none.
};

/// Exact names go first, so that `T` and `t` can both exist. A remark that is no unit, as in
/// "T (std)", is never passed over. `noun` is "column" or "array".
ColumnMatch match_columns(const std::vector<WantedColumn>& wanted, const Names& held,
                          std::string_view noun);

/// The number, if the text is nothing but digits.
std::optional<std::size_t> parse_index(std::string_view text);

/// "0", "1", ...: the names of columns that have none.
Names index_names(std::size_t count);

/// The message for a file whose columns have no names.
std::string ask_for_indices(const std::vector<WantedColumn>& wanted);

struct RowSlice {
  std::size_t start = 0;
  std::size_t stop = std::numeric_limits<std::size_t>::max();
  std::size_t step = 1;
};

/// Calls `count_rows` only for a negative bound.
RowSlice parse_rows(std::string_view slice, const std::function<std::size_t()>& count_rows);

/// The selected rows of an open file.
class Rows {
 public:
  virtual ~Rows() = default;
  virtual const ColumnMatch& match() const = 0;
  /// Fills `row` with one value for each matched column, or returns false at the end.
  virtual bool next(std::span<double> row) = 0;
  /// Where that column of the latest row is in the file.
  virtual std::string place(std::size_t column) const = 0;
};

}  // namespace scvhost
