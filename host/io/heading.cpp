#include "host/io/heading.hpp"

#include <algorithm>
#include <cctype>
#include <ranges>
#include <string>

#include "host/io/cells.hpp"

namespace scvhost {
namespace {

// Each list has a blank between its words. The bytes B0 to B7 are °, ², ³, µ and · in Windows-1252.
constexpr std::string_view prefixes = "f p n u µ μ \xB5 m c h k M G T";
constexpr std::string_view symbols =
    "m g s A K mol cd Hz N Pa J W C V F Ω Ω Ohm ohm S Wb T H L l M rad sr Bq Gy Sv eV bar Wh Ah "
    "cal P St Torr sec t Da pc yr dm dl dL Nm Ns Pas mK kgK Vs As";
constexpr std::string_view times =
    "s ms us µs μs \xB5s ns sec secs second seconds min mins minute minutes h hr hrs hour hours d "
    "day days week weeks month months a y yr year years";
constexpr std::string_view temperatures =
    "k c f °c °f °k \xB0\x43 \xB0\x46 ℃ ℉ degc degf degk deg_c deg_f kelvin celsius fahrenheit";
constexpr std::string_view other_words =
    "meter meters metre metres millimeter millimeters millimetre millimetres micron microns in "
    "inch inches ft feet yd mi mil Å au a.u. arb. units gram grams kg lb lbs lbf lbm slug kip psi "
    "psia psig ksi atm mmhg pa kpa mpa hpa pascal newton joule watt watts volt volts amp amps btu "
    "hp gal gpm cfm rpm mph kph kt knots db dba ppm ppb ppt psu ntu wt vol percent deg degree "
    "degrees radian radians counts per dimensionless nondimensional unitless";
constexpr std::string_view signs = "% ‰ ° º \xB0 ² ³ ¹ ⁻ · ⋅ × \xB2 \xB3 \xB7 − / * ^ ( ) { } . -";
constexpr std::string_view statistics =
    "std stdev stddev sd se sem sigma σ ± +/- err error unc uncertainty var variance rms min max";

auto words_of(std::string_view list) {
  return list | std::views::split(' ') |
         std::views::transform([](auto word) { return std::string_view(word); });
}

bool is_among(std::string_view word, std::string_view list) {
  return std::ranges::contains(words_of(list), word);
}

bool is_among_in_any_case(std::string_view word, std::string_view list) {
  return std::ranges::any_of(words_of(list),
                             [&](auto known) { return same_but_for_case(word, known); });
}

bool is_one_unit(std::string_view word) {
  const auto starts = [&](std::string_view prefix) {
    return word.starts_with(prefix) && is_among(word.substr(prefix.size()), symbols);
  };
  return starts("") || std::ranges::any_of(words_of(prefixes), starts) || is_unit_of_time(word) ||
         is_unit_of_temperature(word) || is_among_in_any_case(word, other_words);
}

/// The length of the blank, digit or sign that the text starts with, or 0.
std::size_t sign_length(std::string_view text) {
  if (text.front() == ' ' || std::isdigit(static_cast<unsigned char>(text.front())) != 0) return 1;
  for (const std::string_view sign : words_of(signs)) {
    if (text.starts_with(sign)) return sign.size();
  }
  return 0;
}

/// In "x/L", "y/h" and "u/V" the letter is more often a scale than a unit.
bool is_unit_after_slash(std::string_view name, std::string_view text) {
  if (text.size() == 1) return is_among(text, "m s K %") || (name == "t" && is_unit_of_time(text));
  const bool ends_in_index = text.size() == 2 && sign_length(text.substr(1)) > 0;  // T/T0, x/L1
  return is_unit(text) && (!ends_in_index || text == "m2" || text == "m3");
}

}  // namespace

ColumnHeading split_heading(std::string_view text) {
  text = trimmed(text.substr(0, text.find(" @ ")));
  constexpr std::string_view wide_open = "（";  // As Chinese and Japanese keyboards type them
  constexpr std::string_view wide_close = "）";
  if (const std::size_t open = text.find(wide_open);
      open != std::string_view::npos && text.ends_with(wide_close)) {
    text.remove_suffix(wide_close.size());
    return {trimmed(text.substr(0, open)), trimmed(text.substr(open + wide_open.size()))};
  }
  const std::size_t at = text.find_first_of("([/");
  if (at == std::string_view::npos) return {text};
  const std::string_view name = trimmed(text.substr(0, at));
  std::string_view rest = trimmed(text.substr(at + 1));
  if (text[at] == '/')
    return is_unit_after_slash(name, rest) ? ColumnHeading{name, rest} : ColumnHeading{text};
  if (!rest.ends_with(')') && !rest.ends_with(']')) return {text};
  rest.remove_suffix(1);
  return {name, trimmed(rest)};
}

bool is_unit(std::string_view text) {
  if (is_among(text, "1 - -- % ‰ ° º \xB0") || is_one_unit(text)) return true;
  // "T (5 cm)" tells where a probe is, and "T (K) (min)" has two remarks.
  if (parse_plain<double>(text.substr(0, text.find_first_not_of("0123456789."))) &&
      !text.starts_with("1/") && !text.starts_with("10^") && !text.starts_with("10-")) {
    return false;
  }
  if (text.find(')') < text.find('(')) return false;
  std::size_t count = 0;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    while (end < text.size() && sign_length(text.substr(end)) == 0) ++end;
    const std::string_view word = text.substr(start, end - start);
    if (word.empty()) {
      end += sign_length(text.substr(end));
    } else if (!is_one_unit(word) || (word == "min" && start > 0 && text[start - 1] == ' ')) {
      return false;
    } else {
      ++count;
    }
  }
  return count > 0;
}

bool is_unit_of_time(std::string_view text) {
  return text.size() == 1 ? is_among(text, times) : is_among_in_any_case(text, times);
}

bool is_unit_of_temperature(std::string_view text) {
  return is_among_in_any_case(text, temperatures);
}

bool is_statistic(std::string_view text) { return is_among_in_any_case(text, statistics); }

}  // namespace scvhost
