#pragma once

// The pieces of delimited text: lines, cells and numbers.

#include <charconv>
#include <cstddef>
#include <deque>
#include <filesystem>
#include <istream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace scvhost {

inline constexpr std::size_t longest_row_bytes = std::size_t{1} << 20;

/// A file's lines, ended by LF, CRLF or CR, in bounded memory. The file may be a pipe.
class Lines {
 public:
  explicit Lines(const std::filesystem::path& file);
  explicit Lines(std::unique_ptr<std::istream> stream) : stream_(std::move(stream)) {}

  /// The view lasts until the next call.
  std::optional<std::string_view> next();
  /// The line that comes `ahead` lines after the next one. The view lasts until it is consumed.
  std::optional<std::string_view> peek(std::size_t ahead);
  /// Of the latest line from `next`, counted from 1.
  std::size_t number() const { return number_; }

 private:
  std::optional<std::string_view> read();

  std::unique_ptr<std::istream> stream_;
  std::string block_;
  std::size_t position_ = 0;
  std::deque<std::string> peeked_;
  std::string current_;
  std::size_t number_ = 0;
};

/// `gap` is two or more blanks, so that a cell can hold one; `blanks` is one or more.
enum class Delimiter : char {
  tab = '\t',
  semicolon = ';',
  comma = ',',
  bar = '|',
  gap = '_',
  blanks = ' '
};

using Cells = std::vector<std::string_view>;

std::string_view trimmed(std::string_view text);

bool same_but_for_case(std::string_view a, std::string_view b);

/// Splits a row into cells without their padding and outer quotes. Returns false if the row ends
/// inside quotes.
bool split_cells(std::string_view row, Delimiter delimiter, Cells& cells);

/// The number, if the whole text is one as std::from_chars reads it.
template <typename Number>
std::optional<Number> parse_plain(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return value;
}

/// A number with a decimal point or comma and an E or D exponent; NaN for a word such as "N/A" or
/// an empty cell; nothing for other text.
std::optional<double> parse_cell(std::string_view cell);

/// Neither text nor a gap.
bool is_number(std::string_view cell);

/// What a spreadsheet shows in place of a value: #####, or such as #DIV/0! in any language.
bool is_spreadsheet_error(std::string_view cell);

/// The text after a leading `#` or `%`, if there is one.
std::optional<std::string_view> comment_in(std::string_view line);

}  // namespace scvhost
