#include "host/io/csv_reader.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <spanstream>
#include <utility>

#include "host/base/error.hpp"
#include "host/io/csv_layout.hpp"
#include "host/io/decimal_mark.hpp"
#include "host/io/unfolding.hpp"
#include "host/io/xlsx.hpp"

namespace scvhost {
namespace {

/// What to do about a cell that is no number.
std::string_view advice_on(std::string_view cell) {
  const auto is_made_of = [&](std::string_view letters) {
    return cell.find_first_not_of(letters) == std::string_view::npos;
  };
  if (is_made_of("#")) return " A spreadsheet shows this in a column that is too narrow: widen it.";
  if (cell == unsaved_formula_cell) {
    return " The file holds no result of this formula: open it in a spreadsheet, and save it.";
  }
  if (cell == date_cell || (is_made_of("0123456789-/:.+ TZ") &&
                            (cell.contains(':') || std::ranges::count(cell, '-') == 2))) {
    return " Dates and times are not converted: add a column of the time that has passed.";
  }
  if (is_made_of("0123456789+-.,")) {
    return R"( If it has thousands separators, give the decimal mark: "decimal": "," or ".".)";
  }
  return "";
}

class CsvRows final : public Rows {
 public:
  CsvRows(Text text, const Wanted& wanted, RowSlice slice, std::optional<char> decimal)
      : text_(std::move(text)),
        lines_(text_.lines()),
        layout_(find_layout(lines_, wanted)),
        unfolding_(unfold(layout_.header, layout_.units, wanted)),
        slice_(slice),
        width_(layout_.header.size()),
        part_(unfolding_.rows.size() - 1),
        numbers_(decimal, layout_.delimiter, match().names.size(),
                 [this](std::size_t column) { return place(column); }) {
    while (layout_.header[width_ - 1].empty() && width_ > 1) --width_;
    while (lines_.number() < layout_.lines_above_data) lines_.next();
    for (const CellSource& source : unfolding_.rows[0]) {
      if (source.position) used_.push_back(*source.position);
    }
  }

  const ColumnMatch& match() const override { return unfolding_.match; }

  bool next(std::span<double> row) override {
    if (++part_ == unfolding_.rows.size()) part_ = 0;
    if (part_ == 0 && !next_selected()) {
      part_ = unfolding_.rows.size() - 1;
      numbers_.refuse_doubt();
      return false;
    }
    for (std::size_t c = 0; c < row.size(); ++c) row[c] = number(c);
    return true;
  }

  std::string place(std::size_t column) const override {
    const auto position = unfolding_.rows[part_][column].position;
    return fmt::format("{}, column {}", line(),
                       position ? layout_.header[*position] : match().names[column]);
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
  std::string line() const {
    return text_.sheet ? fmt::format("sheet \"{}\", row {}", *text_.sheet, line_)
                       : fmt::format("line {}", line_);
  }

  bool next_selected() {
    while (rows_seen_ < slice_.stop && next_cells()) {
      if (rows_seen_++ < slice_.start) continue;
      slice_.start += slice_.step;
      if (fits_header()) return true;
      throw InputError("{}: expected {} cells, as in the {}, but found {}.", line(),
                       layout_.header.size(), layout_.by_index ? "first row" : "header",
                       cells_.size());
    }
    return false;
  }

  /// Splits the next row that is not blank, a comment or the header again.
  bool next_cells() {
    const auto repeats = [&](const Names& names) { return std::ranges::equal(cells_, names); };
    while (const auto line = lines_.next()) {
      line_ = lines_.number();
      const bool closed = split_cells(*line, layout_.delimiter, cells_);
      if (text_.sheet) cells_.resize(layout_.header.size());  // Its cells cannot have shifted.
      if (comment_in(*line) && closed && !is_row_with_mark()) continue;
      if (!closed && comment_in(*line) && !looks_like_row(*line)) continue;
      if (!closed) join_quoted_lines(*line);
      if (std::ranges::all_of(cells_, &std::string_view::empty)) continue;
      if (layout_.by_index) return true;
      if (!repeats(layout_.header) && std::ranges::none_of(layout_.under_header, repeats)) {
        return true;
      }
    }
    return false;
  }

  /// Such as "#Error,2,21", which is neither prose nor the row "#1,2,21" put out of use.
  bool lacks_first_value() const {
    const std::string_view first = cells_[0];
    if (layout_.delimiter == Delimiter::blanks || !first.starts_with('#')) return false;
    if (first.contains(' ') || is_number(first.substr(1))) return false;
    return (fits_header() || first.starts_with("###")) && std::ranges::contains(used_, 0U) &&
           std::ranges::any_of(cells_, is_number);
  }

  /// A row can start like a comment: with a label such as "#a" in a column that is not used, or
  /// with a spreadsheet's "#####".
  bool is_row_with_mark() const {
    const auto has_value = [&](std::size_t at) {
      return parse_cell(cells_[at]) || is_spreadsheet_error(cells_[at]);
    };
    if (lacks_first_value()) return true;
    if (!fits_header() || std::ranges::max(used_) >= cells_.size()) return false;
    const bool is_alone =
        std::ranges::all_of(cells_ | std::views::drop(1), &std::string_view::empty);
    if ((is_alone && width_ > 1) || !std::ranges::all_of(used_, has_value)) return false;
    if (!is_spreadsheet_error(cells_[0]) &&
        parse_cell(trimmed(comment_in(cells_[0]).value_or("")))) {
      throw InputError("line {} may be a comment or a row. Quote its first cell, or delete it.",
                       line_);
    }
    return true;
  }

  /// Whether the line would be a row if its quotes were only letters, as ditto and inch marks are.
  /// A spreadsheet that took such lines into a cell saves them with their former delimiter.
  bool looks_like_row(std::string_view line) const {
    std::string text(line);
    std::ranges::replace(text, '"', '\'');
    const auto numbers = [&](Delimiter delimiter) -> std::size_t {
      Cells cells;
      split_cells(text, delimiter, cells);
      if (std::ranges::max(used_) >= cells.size()) return 0;
      return std::ranges::count_if(used_, [&](std::size_t at) {
        std::string cell(cells[at]);
        std::erase(cell, '\'');
        return is_number(cell);
      });
    };
    return numbers(layout_.delimiter) > 0 ||
           std::ranges::any_of(std::array{Delimiter::comma, Delimiter::semicolon, Delimiter::tab},
                               [&](Delimiter other) { return numbers(other) == used_.size(); });
  }

  void join_quoted_lines(std::string_view first) {
    joined_ = first;
    bool has_row = looks_like_row(first);
    for (bool closed = false; !closed;) {
      const auto line = lines_.next();
      if (!line || joined_.size() > longest_row_bytes) {
        throw InputError("line {}: a quote is never closed.", line_);
      }
      if (looks_like_row(*line) && std::exchange(has_row, true)) {
        throw InputError(
            "line {}: a quote is never closed on its line, and would take in line {}, which looks "
            "like a row. Delete the quote, or write it as \"\" inside a quoted cell.",
            line_, lines_.number());
      }
      joined_.append("\n").append(*line);
      // Each of these lines starts inside quotes, so it can be tried without those before it.
      closed = split_cells('"' + std::string(*line), layout_.delimiter, cells_);
    }
    split_cells(joined_, layout_.delimiter, cells_);
  }

  bool fits_header() const {
    const auto extra = std::span(cells_).subspan(std::min(layout_.header.size(), cells_.size()));
    const auto filled = std::ranges::find_if_not(extra, &std::string_view::empty);
    return cells_.size() >= width_ &&
           (filled == extra.end() || (filled->starts_with('#') && comment_in(*filled)));
  }

  double number(std::size_t column) {
    const CellSource& source = unfolding_.rows[part_][column];
    if (!source.position) return source.value;
    const std::string_view cell = cells_[*source.position];
    if (const auto value = numbers_.read(cell, column)) return *value;
    throw InputError("{}: {:.40?} is not a number.{}", place(column), cell, advice_on(cell));
  }

  Text text_;
  Lines lines_;
  CsvLayout layout_;
  Unfolding unfolding_;
  std::vector<std::size_t> used_;  ///< The cells that the first row of a line takes
  RowSlice slice_;                 ///< What is left of it.
  std::size_t width_;              ///< Without the unnamed column that a trailing delimiter makes.
  std::size_t rows_seen_ = 0;

  Cells cells_;
  std::string joined_;
  std::size_t line_ = 0;
  std::size_t part_;  ///< Which of the line's rows is the latest
  DecimalMark numbers_;
};

}  // namespace

Lines Text::lines() const {
  return sheet ? Lines(std::make_unique<std::ispanstream>(*of_sheet)) : Lines(file);
}

std::unique_ptr<Rows> open_csv(const Text& text, const TableSource& source,
                               const TableRequest& request) {
  const Wanted wanted = wanted_columns(source, request);
  const RowSlice slice = parse_rows(source.rows, [&] {
    if (!is_regular_file(source.file)) throw InputError("rows: a pipe has no end to count from.");
    return CsvRows(text, wanted, {}, {}).count();
  });
  auto rows = std::make_unique<CsvRows>(text, wanted, slice, source.decimal);
  if (source.rows.empty()) rows->refuse_numbered_header();
  return rows;
}

}  // namespace scvhost
