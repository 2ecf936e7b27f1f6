#include "host/io/csv_layout.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <tuple>

#include "host/base/error.hpp"
#include "host/io/heading.hpp"

namespace scvhost {
namespace {

constexpr std::size_t most_lines_above_data = 1000;
constexpr std::size_t most_lines_in_header = 200;
constexpr std::size_t most_lines_under_header = 3;
constexpr std::size_t most_bytes_above_data = 4 * longest_row_bytes;

/// In order of preference. A comma comes after the delimiters that allow decimal commas.
constexpr std::array delimiters{Delimiter::tab,   Delimiter::semicolon, Delimiter::bar,
                                Delimiter::comma, Delimiter::blanks,    Delimiter::gap};

Cells cells_of(std::string_view line, Delimiter delimiter) {
  Cells cells;
  split_cells(line, delimiter, cells);
  return cells;
}

Cells names_in(std::string_view line, Delimiter delimiter) {
  const auto comment = comment_in(line);
  Cells cells = cells_of(comment.value_or(line), delimiter);
  // In "#,x,y" the mark names a column of row numbers; in "#<tab>x<tab>y" it does not.
  if (comment && delimiter == Delimiter::tab) cells = cells_of(trimmed(*comment), delimiter);
  // A spreadsheet saves COMSOL's mark as a part of the first name.
  if (!cells.empty() && cells[0].size() == 3 && cells[0].starts_with("% "))
    cells[0].remove_prefix(2);
  return cells;
}

std::size_t numbers_among(const Cells& cells) { return std::ranges::count_if(cells, is_number); }

bool is_wanted(std::string_view cell, const Wanted& wanted) {
  return std::ranges::any_of(wanted,
                             [&](const auto& column) { return resembles(cell, column.in_file); });
}

std::size_t wanted_among(const Cells& cells, const Wanted& wanted) {
  return std::ranges::count_if(wanted, [&](const WantedColumn& column) {
    return std::ranges::any_of(cells, [&](auto cell) { return resembles(cell, column.in_file); });
  });
}

/// The first delimiter with the highest score.
template <typename Score>
Delimiter best_delimiter(const Score& score) {
  return std::ranges::max(delimiters, {}, score);
}

/// For a row of data with no header to go by. "0,5 1,5" has no text in it when split at blanks.
Delimiter delimiter_of_data(std::string_view line) {
  return best_delimiter([&](Delimiter delimiter) {
    const Cells cells = cells_of(line, delimiter);
    const auto text = std::ranges::count_if(cells, [](auto cell) { return !parse_cell(cell); });
    const bool ends_in_comma = std::ranges::any_of(cells, [](auto c) { return c.ends_with(','); });
    return std::tuple(cells.size() > 1 && numbers_among(cells) > 0 && !ends_in_comma, text == 0,
                      numbers_among(cells));
  });
}

Cells cells_of_data(std::string_view line) {
  return comment_in(line) ? Cells{} : cells_of(line, delimiter_of_data(line));
}

bool is_mostly_numbers(std::string_view line) {
  const Cells cells = cells_of_data(line);
  return 2 * numbers_among(cells) > cells.size();
}

/// The lines that are searched for a header.
Names top_of(Lines& lines) {
  Names top;
  for (std::size_t bytes = 0;
       top.size() < most_lines_above_data && bytes < most_bytes_above_data;) {
    const auto line = lines.peek(top.size());
    if (!line) break;
    top.emplace_back(*line);
    bytes += line->size();
  }
  return top;
}

/// Puts a header with line breaks in its quotes on its last line, and leaves the others blank.
void join_broken_headers(Names& top) {
  const auto has_open_quote = [](const std::string& line) {
    return std::ranges::count(line, '"') % 2 == 1;
  };
  for (std::size_t first = 0; first < top.size(); ++first) {
    const auto opens_cell = [&](Delimiter delimiter) {
      Cells cells;
      return !split_cells(top[first], delimiter, cells);
    };
    if (!has_open_quote(top[first]) || comment_in(top[first]) ||
        std::ranges::none_of(delimiters, opens_cell) || is_mostly_numbers(top[first])) {
      continue;
    }
    const std::size_t end = std::min(top.size(), first + most_lines_in_header);
    for (std::size_t last = first + 1; last < end; ++last) {
      if (numbers_among(cells_of_data(top[last])) > 0) break;
      if (!has_open_quote(top[last])) continue;
      for (; first < last; ++first) top[first + 1].insert(0, std::exchange(top[first], "") + " ");
      break;
    }
  }
}

CsvLayout layout_by_index(const Cells& top, const Wanted& wanted) {
  const auto holds_numbers = [&](std::string_view line) {
    const Cells cells = cells_of_data(line);
    return is_mostly_numbers(line) || std::ranges::any_of(wanted, [&](const auto& column) {
             const std::size_t index = *parse_index(column.in_file);
             return index < cells.size() && is_number(cells[index]);
           });
  };
  const auto first = std::ranges::find_if(top, holds_numbers);
  if (first == top.end()) throw InputError("there are no rows of numbers.");
  const Delimiter delimiter = delimiter_of_data(*first);
  const std::size_t width = cells_of_data(*first).size();
  // The first rows may start with "#####", and look like comments.
  const auto start = std::ranges::find_if(top.begin(), first, [&](std::string_view line) {
    const Cells cells = cells_of(line, delimiter);
    return cells.size() == width && is_spreadsheet_error(cells[0]) && numbers_among(cells) > 0;
  });
  return {index_names(width), delimiter, static_cast<std::size_t>(start - top.begin()), true,
          Names(width)};
}

/// For a file that names nothing wanted, so that the message can list what it does name.
std::size_t line_above_numbers(const Cells& top, const Wanted& wanted) {
  std::optional<std::size_t> above;
  for (std::size_t k = 0; k < top.size() && !is_mostly_numbers(top[k]); ++k) {
    if (!trimmed(top[k]).empty()) above = k;
  }
  if (above) return *above;
  if (std::ranges::none_of(top, is_mostly_numbers)) throw InputError("the file is empty.");
  throw InputError("{}", ask_for_indices(wanted));
}

/// Whether the wanted columns under `names` hold values, as they do not under a title.
bool is_row_under(const Cells& names, const Cells& cells, const Wanted& wanted) {
  if (cells.size() != names.size()) return false;
  for (std::size_t c = 0; c < cells.size(); ++c) {
    if (is_wanted(names[c], wanted) && !parse_cell(cells[c])) return false;
  }
  return numbers_among(cells) > 0;
}

std::size_t header_line(const Cells& top, const Wanted& wanted) {
  Wanted needed = wanted;
  std::erase_if(needed, [](const WantedColumn& column) { return !column.needed; });
  const auto numbers = std::ranges::find_if(top, is_mostly_numbers);
  const std::size_t width = numbers == top.end() ? 0 : cells_of_data(*numbers).size();
  const auto score = [&](std::string_view line, Delimiter delimiter) {
    const Cells names = names_in(line, delimiter);
    const std::size_t found = wanted_among(names, wanted);
    return std::tuple(found > 0, wanted_among(names, needed), names.size() == width,
                      !comment_in(line), found);
  };

  std::optional<std::size_t> header;
  Delimiter split = Delimiter::comma;
  for (std::size_t k = 0; k < top.size(); ++k) {
    const std::string_view line = top[k];
    if (header && !comment_in(line)) {
      const Cells names = names_in(top[*header], split);
      const bool complete = wanted_among(names, needed) == needed.size();
      if (complete && is_row_under(names, cells_of(line, split), wanted)) break;
    }
    const Delimiter delimiter = best_delimiter([&](Delimiter d) { return score(line, d); });
    if (wanted_among(names_in(line, delimiter), wanted) == 0) continue;
    if (header && (line == top[*header] || score(line, delimiter) < score(top[*header], split))) {
      continue;
    }
    header = k;
    split = delimiter;
  }
  return header ? *header : line_above_numbers(top, wanted);
}

/// Instruments put lines such as "m,s,K" and "Smp,Smp,Avg" under the header.
bool describes_columns(const Cells& cells, const Cells& names) {
  const auto is_word = [](std::string_view cell) { return cell == "-" || !parse_cell(cell); };
  const auto is_value = [](std::string_view cell) {
    if (is_unit(cell)) return false;
    return is_number(cell) || is_number(cell.substr(0, 1)) || is_spreadsheet_error(cell);
  };
  const auto is_known = [](std::string_view cell) { return cell.empty() || is_unit(cell); };
  if (cells.size() != names.size() || cells.size() == 1 || cells == names) return false;
  if (numbers_among(cells) > 0) {  // "1" is a unit too.
    return std::ranges::all_of(cells, is_known) &&
           std::ranges::any_of(cells, [](auto cell) { return !parse_cell(cell); });
  }
  return std::ranges::any_of(cells, is_word) && std::ranges::none_of(cells, is_value);
}

void read_under_header(CsvLayout& layout, const Cells& top, const Cells& names, Delimiter split) {
  for (std::size_t k = layout.lines_above_data;
       k < top.size() && layout.under_header.size() < most_lines_under_header; ++k) {
    Cells cells = names_in(top[k], split);
    if (std::ranges::all_of(cells, &std::string_view::empty) && !top[k].contains('#')) continue;
    if (!describes_columns(cells, names) || is_spreadsheet_error(cells_of(top[k], split)[0])) break;
    if (comment_in(top[k]) && std::ranges::none_of(cells, is_unit)) break;
    layout.under_header.emplace_back(cells.begin(), cells.end());
    layout.lines_above_data = k + 1;
  }
  const auto known_units = [](const Names& line) { return std::ranges::count_if(line, is_unit); };
  if (layout.under_header.empty()) return;
  layout.units = std::ranges::max(layout.under_header, {}, known_units);
  for (std::string& unit : layout.units) {
    if (unit.starts_with('(') || unit.starts_with('[')) {
      if (const auto [name, remark] = split_heading(unit); name.empty()) unit = std::string(remark);
    }
  }
}

/// COMSOL gives the unit of the coordinates above the header, as "% Length unit: mm".
void read_length_unit(CsvLayout& layout, std::span<const std::string_view> above) {
  constexpr std::string_view label = "Length unit";
  for (const std::string_view line : above) {
    const std::string_view comment = trimmed(comment_in(line).value_or(""));
    if (!comment.starts_with(label) || comment.size() == label.size()) continue;
    for (auto [name, unit] : std::views::zip(layout.header, layout.units)) {
      if (name.size() == 1 && std::string_view("xyzrXYZR").contains(name)) {
        unit = trimmed(comment.substr(label.size() + 1));
      }
    }
  }
}

CsvLayout layout_by_name(const Cells& top, const Wanted& wanted) {
  const std::size_t at = header_line(top, wanted);
  const std::string_view header = top[at];
  const auto below = std::ranges::find_if(
      top.begin() + static_cast<std::ptrdiff_t>(at) + 1, top.end(),
      [](std::string_view line) { return numbers_among(cells_of_data(line)) > 0; });
  const std::string_view row = below == top.end() ? header : *below;

  // NumPy writes a commented header as it is given, whatever the delimiter of the rows.
  const auto of_rows = [&](Delimiter of_header) {
    if (of_header == Delimiter::gap) return Delimiter::blanks;
    const bool fits = cells_of(row, of_header).size() == names_in(header, of_header).size();
    return fits || !comment_in(header) ? of_header : delimiter_of_data(row);
  };
  const Delimiter delimiter = best_delimiter([&](Delimiter d) {
    const Cells names = names_in(header, d);
    const Cells cells = cells_of(row, of_rows(d));
    return std::tuple(wanted_among(names, wanted), names.size() > 1 && cells.size() > 1,
                      names.size() == cells.size());
  });
  const Cells names = names_in(header, delimiter);
  CsvLayout layout{Names(names.begin(), names.end()), of_rows(delimiter), at + 1, false,
                   Names(names.size())};
  read_under_header(layout, top, names, delimiter);
  read_length_unit(layout, std::span(top).first(at));
  return layout;
}

}  // namespace

CsvLayout find_layout(Lines& lines, const Wanted& wanted) {
  Names text = top_of(lines);
  const bool by_index = std::ranges::all_of(
      wanted, [](const WantedColumn& column) { return parse_index(column.in_file).has_value(); });
  if (!by_index) join_broken_headers(text);
  const Cells top(text.begin(), text.end());
  return by_index ? layout_by_index(top, wanted) : layout_by_name(top, wanted);
}

}  // namespace scvhost
