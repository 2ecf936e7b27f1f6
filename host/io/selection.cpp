#include "host/io/selection.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <ranges>

#include "host/base/error.hpp"
#include "host/io/heading.hpp"

namespace scvhost {
namespace {

bool same(std::string_view held, std::string_view wanted) { return held == wanted; }

bool same_but_for_remark(std::string_view held, std::string_view wanted) {
  return split_heading(held).name == wanted;
}

/// As in "u(x, t)".
bool lists_arguments(std::string_view remark, const Wanted& wanted) {
  Cells names;
  split_cells(remark, Delimiter::comma, names);
  return std::ranges::all_of(names, [&](std::string_view name) {
    return name.empty() || std::ranges::contains(wanted, name, &WantedColumn::in_file);
  });
}

/// Some write T for time, and t for degrees Celsius.
bool mistakes_time_and_temperature(std::string_view name, std::string_view unit,
                                   const WantedColumn& column, const Wanted& wanted) {
  const bool is_time = column.name == "t" && is_unit_of_temperature(unit);
  if (!is_time && !(column.name == "T" && is_unit_of_time(unit))) return false;
  return name != column.in_file ||
         std::ranges::contains(wanted, is_time ? "T" : "t", &WantedColumn::name);
}

/// The unit in a heading that resembles the column, or an error if it may be another quantity.
std::string unit_in(const std::string& held, const WantedColumn& column, const Wanted& wanted,
                    std::string_view noun) {
  const auto [name, remark] = split_heading(held);
  if (same_but_for_case(held, column.in_file)) return is_unit(remark) ? std::string(remark) : "";
  if (lists_arguments(remark, wanted) &&
      (held.contains(std::string(name) + '(') || !is_unit(remark)))
    return "";
  std::string_view doubt;
  if (!is_unit(remark)) {
    doubt = "is not a known unit";
  } else if (is_statistic(remark) && !column.required && column.name != "t") {
    doubt = "may be a unit or a statistic";
  } else if (mistakes_time_and_temperature(name, remark, column, wanted)) {
    doubt = "is the unit of another quantity";
  } else {
    return std::string(remark);
  }
  throw InputError(R"(the {} {:?} may not be {}: {:?} {}. Give the whole name of the right one in )"
                   R"("columns".)",
                   noun, held, column.name, remark, doubt);
}

/// Beside "T (K)", "T (std)" is no candidate.
void drop_statistics(std::vector<std::size_t>& candidates, const Names& held, bool is_coordinate) {
  const auto is_derived = [&](std::size_t h) {
    const std::string_view remark = split_heading(held[h]).remark;
    return is_statistic(remark) && !(is_coordinate && is_unit(remark));
  };
  const auto is_measured = [&](std::size_t h) {
    return !is_statistic(split_heading(held[h]).remark);
  };
  if (std::ranges::any_of(candidates, is_measured)) std::erase_if(candidates, is_derived);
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
      wanted.push_back({found->name, found->in_file, true, required});
    } else if (required || mapped.empty()) {
      wanted.push_back({ours[k], ours[k], required, required});
    }
  }
  return wanted;
}

bool resembles(std::string_view held, std::string_view wanted) {
  return same_but_for_case(held.substr(0, wanted.size()), wanted) &&
         (held.size() == wanted.size() || split_heading(held).name.size() == wanted.size());
}

ColumnMatch match_columns(const std::vector<WantedColumn>& wanted, const Names& held,
                          std::string_view noun) {
  std::vector<std::optional<std::size_t>> found(wanted.size());
  std::vector<bool> used(held.size());
  const auto is_other_name = [&](const std::string& name) {
    return std::ranges::contains(wanted, split_heading(name).name, &WantedColumn::in_file);
  };
  for (const auto matches : {same, same_but_for_remark, resembles}) {
    const std::vector<bool> used_before = used;
    for (std::size_t w = 0; w < wanted.size(); ++w) {
      if (found[w]) continue;
      std::vector<std::size_t> candidates;
      for (std::size_t h = 0; h < held.size(); ++h) {
        if (used_before[h] || !matches(held[h], wanted[w].in_file)) continue;
        const bool is_path = noun == "array" && held[h].contains('/');
        if (is_path && !same_but_for_case(held[h], wanted[w].in_file)) continue;
        if (matches != resembles || !is_other_name(held[h])) candidates.push_back(h);
      }
      drop_statistics(candidates, held, wanted[w].required);
      if (candidates.empty()) continue;
      const std::size_t h = candidates[0];
      if (candidates.size() > 1) {
        throw InputError(R"(the {}s "{}" and "{}" could both be {}. Rename one{}.)", noun, held[h],
                         held[candidates[1]], wanted[w].name,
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

  ColumnMatch match;
  for (std::size_t w = 0; w < wanted.size(); ++w) {
    if (found[w]) {
      match.names.push_back(wanted[w].name);
      match.positions.push_back(*found[w]);
      match.units.push_back(unit_in(held[*found[w]], wanted[w], wanted, noun));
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
