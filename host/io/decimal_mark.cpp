#include "host/io/decimal_mark.hpp"

#include <algorithm>
#include <utility>

#include "host/base/error.hpp"

namespace scvhost {
namespace {

constexpr std::string_view remedy =
    R"(Write numbers without thousands separators, or give the decimal mark: "decimal": "," or ".".)";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string_view without_sign(std::string_view cell) {
  for (const std::string_view sign : {"-", "+", "\u2212"}) {
    if (cell.starts_with(sign)) return cell.substr(sign.size());
  }
  return cell;
}

/// As "12,345,678" is by a comma.
bool is_grouped(std::string_view digits, char separator) {
  if (digits.size() < 5 || digits.size() % 4 == 0 || digits.front() == '0') return false;
  for (std::size_t k = 0; k < digits.size(); ++k) {
    if ((digits.size() - k) % 4 == 0 ? digits[k] != separator : !is_digit(digits[k])) return false;
  }
  return true;
}

/// Without the no-break spaces or apostrophes that can only separate thousands.
std::optional<std::string> without_spacers(std::string_view cell) {
  std::string text(cell);
  for (const std::string_view spacer : {"\u00A0", "\u202F", "\u2009", "'", "\u2019"}) {
    for (auto at = text.find(spacer); at != std::string::npos; at = text.find(spacer, at)) {
      text.replace(at, spacer.size(), " ");
    }
  }
  const std::size_t end = text.find_first_of(".,");
  if (!is_grouped(without_sign(std::string_view(text).substr(0, end)), ' ')) return std::nullopt;
  if (text.find(' ', end) != std::string::npos) return std::nullopt;
  std::erase(text, ' ');
  return text;
}

std::optional<double> parse_with_mark(std::string_view cell, char mark) {
  const char separator = mark == '.' ? ',' : '.';
  if (!cell.contains(separator)) return parse_cell(cell);
  const std::string_view whole = cell.substr(0, cell.find(mark));
  if (!is_grouped(without_sign(whole), separator)) return std::nullopt;
  if (cell.substr(whole.size()).contains(separator)) return std::nullopt;
  std::string text(cell);
  std::erase(text, separator);
  return parse_cell(text);
}

}  // namespace

DecimalMark::DecimalMark(std::optional<char> given, Delimiter delimiter, std::size_t columns,
                         Place place)
    : given_(given), delimiter_(delimiter), place_(std::move(place)), columns_(columns) {}

std::optional<double> DecimalMark::read_with_care(std::string_view cell, std::size_t column) {
  const auto value = given_ ? parse_with_mark(cell, *given_) : parse_cell(cell);
  if (!value) {
    const auto closed_up = without_spacers(cell);
    return closed_up ? read_with_care(*closed_up, column) : std::nullopt;
  }
  if (given_) return value;
  Evidence& evidence = columns_[column];
  const auto* const at = std::ranges::find_if(cell, [](char c) { return c == '.' || c == ','; });
  if (at == cell.end()) {
    evidence.has_whole |= *value > -1000 && *value < 1000;
    return value;
  }
  const auto quoted = [&] { return fmt::format("{}: \"{}\"", place_(column), cell); };
  Mark& mark = *at == '.' ? points_ : commas_;
  if (mark.first.empty()) {
    const Mark& other = *at == '.' ? commas_ : points_;
    if (!other.first.empty()) {
      throw InputError("{} is ambiguous, because there is another mark at {}. {}", quoted(),
                       other.first, remedy);
    }
    mark.first = quoted();
  }
  mark.is_decimal = mark.is_decimal || !is_grouped(without_sign(cell), *at);
  if (!mark.is_decimal) {
    if (evidence.doubtful.empty()) evidence.doubtful = quoted();
    evidence.has_padded |= cell.ends_with('0');
  }
  return value;
}

/// The less a mark is at home with the delimiter, the less it takes to doubt it. No format of
/// decimals writes both 500 and 1.500, so that pair is doubted everywhere.
bool DecimalMark::is_in_doubt(const Evidence& column) const {
  if (column.doubtful.empty()) return false;
  if (column.has_whole && column.has_padded) return true;
  if (points_.first.empty()) return delimiter_ != Delimiter::semicolon;
  if (delimiter_ == Delimiter::tab || delimiter_ == Delimiter::bar) return column.has_whole;
  return delimiter_ == Delimiter::semicolon;
}

void DecimalMark::refuse_doubt() const {
  if (points_.is_decimal || commas_.is_decimal) return;
  for (const Evidence& column : columns_) {
    if (!is_in_doubt(column)) continue;
    throw InputError("{} may have a decimal {} or a thousands separator. {}", column.doubtful,
                     points_.first.empty() ? "comma" : "point", remedy);
  }
}

}  // namespace scvhost
