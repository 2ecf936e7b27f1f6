#include "host/io/csv_reader.hpp"

#include <algorithm>

#include "host/base/error.hpp"
#include "host/io/cells.hpp"
#include "host/io/csv_layout.hpp"

namespace scvhost {
namespace {

/// As in "1,234", which is a thousand in England and one in France.
bool may_be_thousands(std::string_view cell) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  const std::size_t comma = cell.find(',');
  return comma >= 1 && comma <= 3 && cell.front() != '0' && cell.size() == comma + 4 &&
         parse_index(cell.substr(comma + 1));
}

class CsvRows final : public Rows {
 public:
  CsvRows(const std::filesystem::path& file, const std::vector<WantedColumn>& wanted,
          RowSlice slice)
      : lines_(file),
        layout_(find_layout(lines_, wanted)),
        match_(match_columns(wanted, layout_.header, "column")),
        slice_(slice),
        width_(layout_.header.size()) {
    while (layout_.header[width_ - 1].empty() && width_ > 1) --width_;
    while (lines_.number() < layout_.lines_above_data) lines_.next();
  }

  const ColumnMatch& match() const override { return match_; }

  bool next(std::span<double> row) override {
    while (rows_seen_ < slice_.stop && next_cells()) {
      if (rows_seen_++ < slice_.start) continue;
      slice_.start += slice_.step;
      check_width();
      for (std::size_t c = 0; c < row.size(); ++c) row[c] = number(c);
      return true;
    }
    if (!doubtful_comma_.empty() && !comma_is_decimal_) {
      throw InputError("{} may have a decimal comma or a thousands separator. Use decimal points.",
                       doubtful_comma_);
    }
    return false;
  }

  std::string place(std::size_t column) const override {
    return fmt::format("line {}, column {}", line_, layout_.header[match_.positions[column]]);
  }

  std::size_t count() {
    while (next_cells()) ++rows_seen_;
    return rows_seen_;
  }

  /// pandas heads unnamed columns with 0, 1, 2, ..., which is also a plausible row.
  void refuse_numbered_header() {
    if (!layout_.by_index || layout_.header.size() < 2) return;
    split_cells(lines_.peek(0).value_or(""), layout_.delimiter, cells_);
    if (!std::ranges::equal(cells_, layout_.header)) return;
    throw InputError(R"(line {} may be a header or data. Skip it with "rows": "1:", or keep it )"
                     R"(with "rows": "0:".)",
                     lines_.number() + 1);
  }

 private:
  /// Splits the next row that is not blank, a comment or the header again.
  bool next_cells() {
    while (const auto line = lines_.next()) {
      line_ = lines_.number();
      const bool closed = split_cells(*line, layout_.delimiter, cells_);
      if (comment_in(*line) && !is_row_with_mark()) continue;
      if (!closed) join_quoted_lines(*line);
      if (std::ranges::all_of(cells_, &std::string_view::empty)) continue;
      if (layout_.by_index || !std::ranges::equal(cells_, layout_.header)) return true;
    }
    return false;
  }

  /// A row can start like a comment, with a label such as "#a" in a column that is not used.
  bool is_row_with_mark() const {
    const auto has_value = [&](std::size_t at) { return parse_cell(cells_[at]).has_value(); };
    if (cells_.size() != layout_.header.size()) return false;
    if (!std::ranges::all_of(match_.positions, has_value)) return false;
    if (parse_cell(trimmed(comment_in(cells_[0]).value_or("")))) {
      throw InputError("line {} may be a comment or a row. Quote its first cell, or delete it.",
                       line_);
    }
    return true;
  }

  void join_quoted_lines(std::string_view first) {
    joined_ = first;
    for (bool closed = false; !closed;) {
      const auto line = lines_.next();
      if (!line || joined_.size() > longest_row_bytes) {
        throw InputError("line {}: a quote is never closed.", line_);
      }
      joined_.append("\n").append(*line);
      // Each of these lines starts inside quotes, so it can be tried without those before it.
      closed = split_cells('"' + std::string(*line), layout_.delimiter, cells_);
    }
    split_cells(joined_, layout_.delimiter, cells_);
  }

  void check_width() const {
    const std::size_t most = layout_.header.size();
    const auto extra = std::span(cells_).subspan(std::min(most, cells_.size()));
    const auto filled = std::ranges::find_if_not(extra, &std::string_view::empty);
    if (cells_.size() >= width_ && (filled == extra.end() || filled->starts_with('#'))) return;
    throw InputError("line {}: expected {} cells, as in the {}, but found {}.", line_, most,
                     layout_.by_index ? "first row" : "header", cells_.size());
  }

  double number(std::size_t column) {
    const std::string_view cell = cells_[match_.positions[column]];
    const auto value = parse_cell(cell);
    if (!value) throw InputError("{}: {:.40?} is not a number.", place(column), cell);
    if (cell.find('.') != std::string_view::npos) {
      line_with_point_ = line_;
    } else if (cell.find(',') != std::string_view::npos) {
      line_with_comma_ = line_;
      comma_is_decimal_ |= layout_.delimiter == Delimiter::semicolon || !may_be_thousands(cell);
      if (!comma_is_decimal_ && doubtful_comma_.empty()) {
        doubtful_comma_ = fmt::format("{}: \"{}\"", place(column), cell);
      }
    }
    if (line_with_point_ > 0 && line_with_comma_ > 0) {
      throw InputError(
          "{}: \"{}\" is ambiguous, because line {} has a number with a point and line {} one with "
          "a comma. Use one decimal mark, and no thousands separators.",
          place(column), cell, line_with_point_, line_with_comma_);
    }
    return *value;
  }

  Lines lines_;
  CsvLayout layout_;
  ColumnMatch match_;
  RowSlice slice_;     ///< What is left of it.
  std::size_t width_;  ///< Without the unnamed column that a trailing delimiter makes.
  std::size_t rows_seen_ = 0;

  Cells cells_;
  std::string joined_;
  std::size_t line_ = 0;

  std::size_t line_with_point_ = 0;
  std::size_t line_with_comma_ = 0;
  bool comma_is_decimal_ = false;
  std::string doubtful_comma_;
};

}  // namespace

std::unique_ptr<Rows> open_csv(const TableSource& source, const TableRequest& request) {
  const std::vector<WantedColumn> wanted = wanted_columns(source, request);
  const RowSlice slice = parse_rows(source.rows, [&] {
    if (!is_regular_file(source.file)) throw InputError("rows: a pipe has no end to count from.");
    return CsvRows(source.file, wanted, {}).count();
  });
  auto rows = std::make_unique<CsvRows>(source.file, wanted, slice);
  if (source.rows.empty()) rows->refuse_numbered_header();
  return rows;
}

}  // namespace scvhost
