#include "host/io/table.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <ranges>

#include "host/base/error.hpp"
#include "host/io/array_reader.hpp"
#include "host/io/csv_reader.hpp"
#include "host/io/selection.hpp"
#include "host/io/sheet_choice.hpp"

namespace scvhost {
namespace {

constexpr std::size_t rows_per_piece = 32768;

std::unique_ptr<Rows> open_rows(const TableSource& source, const TableRequest& request) {
  require_file(source.file);
  const std::string ending = source.file.extension().string();
  const auto ends_in = [&](std::initializer_list<std::string_view> endings) {
    return std::ranges::any_of(endings, [&](auto one) { return same_but_for_case(ending, one); });
  };
  if (ends_in({".xlsx", ".xlsm"})) return open_csv(chosen_sheet(source, request), source, request);
  if (ends_in({".xls", ".xlsb", ".ods"})) throw InputError("save this workbook as .xlsx or CSV.");
  if (!source.sheet.empty()) throw InputError("sheet: only an .xlsx file has sheets.");
  if (const auto arrays = arrays_in(source.file)) return open_arrays(*arrays, source, request);
  return open_csv({source.file}, source, request);
}

/// Single-precision files hold the marker rounded.
bool is_missing(double value, std::optional<double> marker) {
  return marker && (value == *marker || (value != 0 && value == static_cast<float>(*marker)));
}

/// The next rows, checked. There are none at the end of the file.
Table next_piece(Rows& rows, const TableSource& source, const TableRequest& request) {
  const ColumnMatch& match = rows.match();
  Table piece{match.names, Columns(match.names.size()), match.ignored, match.units};
  std::vector<double> row(match.names.size());
  for (std::size_t r = 0; r < rows_per_piece && rows.next(row); ++r) {
    for (std::size_t c = 0; c < row.size(); ++c) {
      const double value = is_missing(row[c], source.missing) ? NAN : row[c];
      if (std::isinf(value)) throw InputError("{}: the value is infinite.", rows.place(c));
      if (std::isnan(value) && c < request.required.size()) {
        throw InputError("{}: no value, but every row needs {}.", rows.place(c), match.names[c]);
      }
      piece.columns[c].push_back(value);
    }
  }
  return piece;
}

}  // namespace

std::string units_of(const Table& table) {
  Names units;
  for (const auto& [name, unit] : std::views::zip(table.names, table.units)) {
    const bool is_pure_number = unit.empty() || unit == "1" || unit == "-";
    if (!is_pure_number) units.push_back(fmt::format("{} in {:?}", name, unit));
  }
  return units.empty() ? "" : listed(units);
}

void stream_table(const TableSource& source, const TableRequest& request,
                  const std::function<void(Table&&)>& consume) {
  const std::string file = source.file.string();
  const auto rows = at_place(file, [&] { return open_rows(source, request); });
  for (bool first = true;; first = false) {
    Table piece = at_place(file, [&] { return next_piece(*rows, source, request); });
    if (row_count(piece.columns) > 0) {
      if (const std::string units = first ? units_of(piece) : ""; !units.empty()) {
        spdlog::info("{}: units are not converted: {}", source.file.filename().string(), units);
      }
      consume(std::move(piece));
    } else if (!first) {
      return;
    } else if (source.rows.empty()) {
      throw PlacedError(file, "there are no rows of data.");
    } else {
      throw PlacedError(file, fmt::format("rows \"{}\" selects no row.", source.rows));
    }
  }
}

Table read_table(const TableSource& source, const TableRequest& request) {
  Table table;
  stream_table(source, request, [&](Table&& piece) {
    if (table.names.empty()) {
      table = std::move(piece);
    } else {
      append_rows(table.columns, piece.columns);
    }
  });
  return table;
}

}  // namespace scvhost
