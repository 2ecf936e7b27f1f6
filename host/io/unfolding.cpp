#include "host/io/unfolding.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <string>

#include "host/base/error.hpp"
#include "host/io/cells.hpp"

namespace scvhost {
namespace {

using Sources = std::map<std::string, CellSource>;  ///< By heading

constexpr std::string_view at_sign = " @ ";

/// {"t": "0.1", "k": "2"} from "u @ t=0.1, k=2".
std::map<std::string, std::string> settings_in(std::string_view heading) {
  std::map<std::string, std::string> settings;
  const std::size_t at = heading.find(at_sign);
  if (at == std::string_view::npos) return settings;
  std::string list(heading.substr(at + at_sign.size()));
  std::ranges::replace(list, ';', ',');
  for (const auto part : std::views::split(list, std::string_view(", "))) {
    const std::string_view text(part);
    const std::size_t equals = std::min(text.find('='), text.size() - 1);
    if (text.empty()) continue;
    settings.emplace(trimmed(text.substr(0, equals)), trimmed(text.substr(equals + 1)));
  }
  return settings;
}

bool needs_unfolding(const Names& header, const Wanted& wanted) {
  const auto picks_one = [&](const WantedColumn& column) {
    return column.in_file.contains(at_sign);
  };
  const auto is_setting = [&](const WantedColumn& column) {
    const auto sets = [&](const auto& name) { return settings_in(name).contains(column.in_file); };
    const auto heads = [&](const auto& name) {
      return !name.contains(at_sign) && resembles(name, column.in_file);
    };
    return column.needed && std::ranges::any_of(header, sets) &&
           std::ranges::none_of(header, heads);
  };
  return std::ranges::none_of(wanted, picks_one) && std::ranges::any_of(wanted, is_setting);
}

/// The columns that share what follows the "@", and those settings as columns of their own.
struct Group {
  std::string label;
  Sources sources;
};

void add_settings(Group& group, const std::string& heading, const Wanted& wanted) {
  for (const auto& [name, text] : settings_in(heading)) {
    if (!std::ranges::contains(wanted, name, &WantedColumn::in_file)) continue;
    const std::size_t end = std::min(text.find_first_of(" ["), text.size());
    const double value = parse_cell(text.substr(0, end)).value_or(NAN);
    if (std::isnan(value)) throw InputError("column {}: \"{}\" is not a number.", heading, text);
    const std::string_view unit = trimmed(std::string_view(text).substr(end));
    const auto bracketed = unit.starts_with('[') ? std::string(unit) : fmt::format("[{}]", unit);
    group.sources[unit.empty() ? name : fmt::format("{} {}", name, bracketed)] = {std::nullopt,
                                                                                  value};
  }
}

std::vector<Group> groups_of(const Names& header, const Wanted& wanted) {
  std::vector<Group> groups;
  std::map<std::string, std::size_t> numbers;
  std::map<Column, std::string> labels;  // By the settings that are wanted
  for (std::size_t h = 0; h < header.size(); ++h) {
    const std::size_t at = header[h].find(at_sign);
    if (at == std::string::npos) continue;
    const std::string label = header[h].substr(at + 1);
    const auto [number, is_new] = numbers.try_emplace(label, groups.size());
    if (is_new) {
      Group& group = groups.emplace_back(label);
      add_settings(group, header[h], wanted);
      Column values;
      for (const auto& [_, source] : group.sources) values.push_back(source.value);
      if (const auto [other, is_alone] = labels.try_emplace(values, label); !is_alone) {
        throw InputError(
            R"(the columns "{}" and "{}" differ in no coordinate. Export one of them.)",
            other->second, label);
      }
    }
    if (!groups[number->second].sources.try_emplace(header[h].substr(0, at), h).second) {
      throw InputError("two columns are headed \"{}\". Export each with more digits.", header[h]);
    }
  }
  return groups;
}

}  // namespace

Unfolding unfold(const Names& header, const Names& units, const Wanted& wanted) {
  const bool is_wide = needs_unfolding(header, wanted);
  const std::vector<Group> groups = is_wide ? groups_of(header, wanted) : std::vector<Group>(1);
  Names held;
  std::vector<std::size_t> shared;  // The positions of the first of `held`
  for (std::size_t h = 0; h < header.size(); ++h) {
    if (is_wide && header[h].contains(at_sign)) continue;
    held.push_back(header[h]);
    shared.push_back(h);
  }
  held.append_range(groups[0].sources | std::views::keys);

  Unfolding result{match_columns(wanted, held, "column")};
  for (const Group& group : groups) {
    std::vector<CellSource>& row = result.rows.emplace_back();
    for (const std::size_t h : result.match.positions) {
      if (h < shared.size()) {
        row.push_back({shared[h]});
      } else if (const auto found = group.sources.find(held[h]); found != group.sources.end()) {
        row.push_back(found->second);
      } else {
        throw InputError(R"(there is "{}" {}, but not {}.)", held[h], groups[0].label, group.label);
      }
    }
  }
  for (auto [unit, source] : std::views::zip(result.match.units, result.rows[0])) {
    if (unit.empty() && source.position) unit = units[*source.position];
  }
  return result;
}

}  // namespace scvhost
