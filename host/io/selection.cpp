#include "host/io/selection.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <ranges>

#include "host/base/error.hpp"
#include "host/io/cells.hpp"

namespace scvhost {
namespace {

/// "T" from "T (K)", "T [K]" or COMSOL's "T (K) @ t=0".
std::string_view without_unit(std::string_view name) {
  name = trimmed(name.substr(0, name.find(" @ ")));
  if (!name.ends_with(')') && !name.ends_with(']')) return name;
  return trimmed(name.substr(0, name.find_first_of("([")));
}

bool same(std::string_view held, std::string_view wanted) { return held == wanted; }

bool same_but_for_unit(std::string_view held, std::string_view wanted) {
  return without_unit(held) == wanted;
}

/// `columns`, with a complex field replaced by its two parts.
std::vector<WantedColumn> mapped_columns(const TableSource& source, const Names& ours) {
  std::vector<WantedColumn> mapped;
  for (const auto& [name, in_file] : source.columns) {
    if (position_of(name, ours)) {
      mapped.push_back({name, in_file, true});
    } else if (position_of(name + ".re", ours)) {
      mapped.push_back({name + ".re", in_file + ".re", true});
      mapped.push_back({name + ".im", in_file + ".im", true});
    } else {
      throw InputError("columns: {} Our name comes first, and the file's second.",
                       no_such("name", name, ours));
    }
  }
  return mapped;
}

}  // namespace

std::vector<WantedColumn> wanted_columns(const TableSource& source, const TableRequest& request) {
  Names ours = request.required;
  for (const std::string& name : request.optional) {
    if (!position_of(name, ours)) ours.push_back(name);
  }
  const std::vector<WantedColumn> mapped = mapped_columns(source, ours);
  std::vector<WantedColumn> wanted;
  for (std::size_t k = 0; k < ours.size(); ++k) {
    const bool required = k < request.required.size();
    const auto found = std::ranges::find(mapped, ours[k], &WantedColumn::name);
    if (found != mapped.end()) {
      wanted.push_back(*found);
    } else if (required || mapped.empty()) {
      wanted.push_back({ours[k], ours[k], required});
    }
  }
  return wanted;
}

bool same_but_for_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(
      a, b, [](unsigned char p, unsigned char q) { return std::tolower(p) == std::tolower(q); });
}

bool resembles(std::string_view held, std::string_view wanted) {
  return same_but_for_case(held, wanted) || same_but_for_case(without_unit(held), wanted);
}

ColumnMatch match_columns(const std::vector<WantedColumn>& wanted, const Names& held,
                          std::string_view noun) {
  std::vector<std::optional<std::size_t>> found(wanted.size());
  std::vector<bool> used(held.size());
  for (const auto matches : {same, same_but_for_unit, resembles}) {
    const std::vector<bool> used_before = used;
    for (std::size_t w = 0; w < wanted.size(); ++w) {
      if (found[w]) continue;
      for (std::size_t h = 0; h < held.size(); ++h) {
        if (used_before[h] || !matches(held[h], wanted[w].in_file)) continue;
        if (found[w]) {
          throw InputError(R"(the {}s "{}" and "{}" could both be {}. Rename one{}.)", noun,
                           held[*found[w]], held[h], wanted[w].name,
                           matches == same ? "" : R"(, or choose in "columns")");
        }
        if (used[h] && matches == resembles) {
          throw InputError(R"(the {} "{}" could be {} or another name. Choose in "columns".)", noun,
                           held[h], wanted[w].name);
        }
        found[w] = h;
        used[h] = true;
      }
    }
  }

  ColumnMatch match;
  for (std::size_t w = 0; w < wanted.size(); ++w) {
    if (found[w]) {
      match.names.push_back(wanted[w].name);
      match.positions.push_back(*found[w]);
    } else if (wanted[w].needed) {
      throw InputError("{}", no_such(noun, wanted[w].in_file, held));
    }
  }
  if (match.names.empty()) {
    throw InputError("none of {} is among the {}s, which are {}.", listed(names_of(wanted)), noun,
                     listed(held));
  }
  for (std::size_t h = 0; h < held.size(); ++h) {
    if (!used[h] && !held[h].empty()) match.ignored.push_back(held[h]);
  }
  return match;
}

std::optional<std::size_t> parse_index(std::string_view text) {
  return parse_plain<std::size_t>(text);
}

Names index_names(std::size_t count) {
  Names names(count);
  for (std::size_t k = 0; k < count; ++k) names[k] = std::to_string(k);
  return names;
}

std::string ask_for_indices(const std::vector<WantedColumn>& wanted) {
  Names pairs;
  for (const WantedColumn& column : wanted) {
    pairs.push_back(fmt::format(R"("{}": "{}")", column.name, pairs.size()));
    if (!column.needed) break;
  }
  return fmt::format(
      R"(the columns have no names. Add a header or, in a manifest, give their positions, as in )"
      R"("columns": {{{}}}.)",
      fmt::join(pairs, ", "));
}

RowSlice parse_rows(std::string_view slice, const std::function<std::size_t()>& count_rows) {
  RowSlice rows;
  if (slice.empty()) return rows;
  const auto refuse = [&] {
    return InputError(R"(rows: "{}" is not "start:stop:step" with a positive step, as in "::10".)",
                      slice);
  };
  const std::array parts{&rows.start, &rows.stop, &rows.step};
  std::size_t k = 0;
  for (const auto part : std::views::split(slice, ':')) {
    if (k == parts.size()) throw refuse();
    std::size_t* const target = parts[k++];
    const std::string_view text = trimmed({part.begin(), part.end()});
    if (text.empty()) continue;
    auto value = parse_plain<std::int64_t>(text);
    if (!value || (target == &rows.step && *value < 1)) throw refuse();
    if (*value < 0) *value += static_cast<std::int64_t>(count_rows());
    *target = static_cast<std::size_t>(std::max<std::int64_t>(*value, 0));
  }
  if (k < 2) throw refuse();
  return rows;
}

}  // namespace scvhost
