#include "host/io/cells.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <utility>

#include "host/base/error.hpp"

namespace scvhost {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 16;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view no_break_space = "\u00A0";
constexpr std::string_view minus_sign = "\u2212";
constexpr std::array<std::string_view, 10> gap_words{"",     "NA",   "N/A",  "n/a",     "#N/A",
                                                     "null", "NULL", "None", "missing", "-"};

bool is_blank(char c) { return c == ' ' || c == '\t'; }

std::size_t next_delimiter(std::string_view row, std::size_t from, Delimiter delimiter) {
  if (delimiter == Delimiter::gap) return row.find("  ", from);
  if (delimiter != Delimiter::blanks) return row.find(static_cast<char>(delimiter), from);
  while (from < row.size() && !is_blank(row[from])) ++from;
  return from;
}

/// Inside quotes, two quotes stand for one.
std::size_t closing_quote(std::string_view row, std::size_t opening) {
  std::size_t quote = row.find('"', opening + 1);
  while (quote < row.size() - 1 && row[quote + 1] == '"') quote = row.find('"', quote + 2);
  return quote;
}

/// Such as #N/A, #DIV/0! or #NAME?, in any language.
bool starts_with_spreadsheet_error(std::string_view line) {
  const std::size_t end = line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/0", 1);
  return line.starts_with("#N/A") ||
         (end > 1 && end < line.size() && (line[end] == '!' || line[end] == '?'));
}

}  // namespace

Lines::Lines(const std::filesystem::path& file)
    : stream_(std::make_unique<std::ifstream>(file, std::ios::binary)) {
  if (!*stream_) throw InputError("{}.", std::strerror(errno));
}

std::optional<std::string_view> Lines::read() {
  for (;;) {
    const std::string_view rest = std::string_view(block_).substr(position_);
    const std::string_view to_feed = rest.substr(0, rest.find('\n'));
    const std::size_t end = std::min(to_feed.find('\r'), to_feed.size());
    // A CR at the end of a block may be half of a CRLF.
    if (end + 1 < rest.size() || stream_->eof()) {
      if (rest.empty()) return std::nullopt;
      position_ += std::min(rest.size(), end + (rest.substr(end).starts_with("\r\n") ? 2 : 1));
      const std::string_view line = rest.substr(0, end);
      return line.starts_with(byte_order_mark) ? line.substr(byte_order_mark.size()) : line;
    }
    const std::size_t kept = rest.size();
    if (kept > longest_row_bytes) {
      throw InputError("line {} is longer than the limit of {} bytes.",
                       number_ + peeked_.size() + 1, longest_row_bytes);
    }
    block_.erase(0, std::exchange(position_, 0));
    block_.resize(kept + block_bytes);
    stream_->read(&block_[kept], block_bytes);
    if (stream_->bad()) throw InputError("{}.", std::strerror(errno));
    block_.resize(kept + stream_->gcount());
    if (block_.find('\0', kept) != std::string::npos) {
      throw InputError(
          "this is not UTF-8 text. Save it as CSV in UTF-8, or if it is binary give it the ending "
          "of its format: .npy, .npz, .h5, .nc, .mat or .xlsx.");
    }
  }
}

std::optional<std::string_view> Lines::next() {
  std::optional<std::string_view> line;
  if (peeked_.empty()) {
    line = read();
  } else {
    line = current_ = std::move(peeked_.front());
    peeked_.pop_front();
  }
  if (line) ++number_;
  return line;
}

std::optional<std::string_view> Lines::peek(std::size_t ahead) {
  while (peeked_.size() <= ahead) {
    const auto line = read();
    if (!line) return std::nullopt;
    peeked_.emplace_back(*line);
  }
  return peeked_[ahead];
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && (is_blank(text.front()) || text.starts_with(no_break_space))) {
    text.remove_prefix(is_blank(text.front()) ? 1 : no_break_space.size());
  }
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(no_break_space))) {
    text.remove_suffix(is_blank(text.back()) ? 1 : no_break_space.size());
  }
  return text;
}

bool same_but_for_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(
      a, b, [](unsigned char p, unsigned char q) { return std::tolower(p) == std::tolower(q); });
}

bool split_cells(std::string_view row, Delimiter delimiter, Cells& cells) {
  cells.clear();
  const bool aligned = delimiter == Delimiter::gap || delimiter == Delimiter::blanks;
  if (aligned) row = trimmed(row);
  for (std::size_t start = 0;;) {
    while (start < row.size() && (aligned ? is_blank(row[start]) : row[start] == ' ')) ++start;
    const bool quoted = start < row.size() && row[start] == '"';
    const std::size_t from = quoted ? closing_quote(row, start) : start;
    if (from == std::string_view::npos) return false;
    const std::size_t end = std::min(next_delimiter(row, from, delimiter), row.size());
    std::string_view cell = trimmed(row.substr(start, end - start));
    if (quoted && cell.ends_with('"')) cell = trimmed(cell.substr(1, cell.size() - 2));
    cells.push_back(cell);
    if (end == row.size()) return true;
    start = end + 1;
  }
}

std::optional<double> parse_cell(std::string_view cell) {
  if (const auto value = parse_plain<double>(cell)) return value;
  if (std::ranges::find(gap_words, cell) != gap_words.end()) return NAN;
  std::string text(cell);
  if (text.starts_with(minus_sign)) text.replace(0, minus_sign.size(), "-");
  if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
  for (char& c : text) {
    if (c == ',') c = '.';
    if (c == 'D' || c == 'd') c = 'e';
  }
  return parse_plain<double>(text);
}

bool is_number(std::string_view cell) { return !std::isnan(parse_cell(cell).value_or(NAN)); }

bool is_spreadsheet_error(std::string_view cell) {
  if (cell.size() < 2 || !cell.starts_with('#') || parse_cell(cell.substr(1))) return false;
  return std::ranges::none_of(cell, [](char c) { return is_blank(c) || (c >= 'a' && c <= 'z'); });
}

std::optional<std::string_view> comment_in(std::string_view line) {
  line = trimmed(line);
  if (!line.starts_with('#') && !line.starts_with('%')) return std::nullopt;
  if (starts_with_spreadsheet_error(line)) return std::nullopt;
  return line.substr(std::min(line.find_first_not_of(line.front()), line.size()));
}

}  // namespace scvhost
