#include "host/expr/scope.hpp"

#include <fmt/ranges.h>

#include <numbers>

#include "host/base/error.hpp"
#include "host/expr/calculus.hpp"
#include "host/expr/callable.hpp"
#include "host/expr/parser.hpp"

namespace scvhost {
namespace {

constexpr std::size_t longest_suffix = 12;

/// Adds every way to spell `suffix` with the coordinates, each after those in `so_far`.
void spell(std::string_view suffix, const Names& coordinates, const Derivative& so_far,
           std::vector<Derivative>& spellings) {
  if (suffix.empty() && !so_far.empty()) spellings.push_back(so_far);
  if (so_far.size() == longest_suffix) return;
  for (std::size_t k = 0; k < coordinates.size(); ++k) {
    if (!suffix.starts_with(coordinates[k])) continue;
    Derivative longer = so_far;
    longer.push_back(k);
    spell(suffix.substr(coordinates[k].size()), coordinates, longer, spellings);
  }
}

struct Reading {
  std::string name;
  Derivative derivative;
};

std::string described(const Reading& reading, const Names& coordinates) {
  if (reading.derivative.empty()) return fmt::format("the name {}", reading.name);
  std::string text = "d(" + reading.name;
  for (const std::size_t k : reading.derivative) text += ", " + coordinates[k];
  return text + ")";
}

}  // namespace

Scope::Scope(Graph& graph, const Names& coordinates, std::optional<std::size_t> time,
             std::size_t parameters)
    : graph_(&graph), time_(time) {
  declare("pi", graph.constant(std::numbers::pi));
  declare("i", {graph.constant(0), graph.constant(1)});
  for (std::size_t k = 0; k < coordinates.size(); ++k) {
    coordinates_.push_back(graph.symbol({SymbolKind::coordinate, k, coordinates[k]}));
    if (time != k && k + parameters < coordinates.size()) space_.push_back(coordinates_.back());
    declare(coordinates[k], coordinates_.back());
  }
}

Names Scope::coordinate_names() const {
  Names names;
  for (const Expr coordinate : coordinates_) names.push_back(coordinate->symbol.name);
  return names;
}

void Scope::add(const std::string& name, Entry entry) {
  if (!is_identifier(name)) {
    throw InputError(
        "\"{}\" cannot be a name: use letters, digits and underscores, start with a letter, and "
        "avoid and, or and not.",
        name);
  }
  if ((name == "pi" || name == "i") && has(name))
    throw InputError("the name \"{}\" is predefined.", name);
  if (!entries_.emplace(name, std::move(entry)).second) {
    throw InputError("the name \"{}\" is declared twice.", name);
  }
}

void Scope::declare(const std::string& name, Value value) { add(name, {value}); }

void Scope::define(const std::string& name, std::string formula, std::string place) {
  add(name, {std::nullopt, std::move(formula), std::move(place)});
}

Names Scope::names() const {
  Names names;
  for (const auto& [name, entry] : entries_) names.push_back(name);
  return names;
}

Value Scope::value_of(const std::string& name) {
  Entry& entry = entries_.at(name);
  if (entry.value) return *entry.value;
  if (const auto start = position_of(name, being_read_)) {
    throw InputError("the definitions form a cycle: {} -> {}.",
                     fmt::join(std::span(being_read_).subspan(*start), " -> "), name);
  }
  being_read_.push_back(name);
  try {
    entry.value = at_place(entry.place, [&] { return parse_formula(entry.formula, *this); });
  } catch (...) {
    being_read_.pop_back();
    throw;
  }
  being_read_.pop_back();
  return *entry.value;
}

Value Scope::lookup(std::string_view name) {
  const Names coordinates = coordinate_names();
  std::vector<Reading> readings;
  if (has(name)) readings.push_back({std::string(name)});
  for (std::size_t cut = name.find('_'); cut != name.npos; cut = name.find('_', cut + 1)) {
    if (!has(name.substr(0, cut))) continue;
    std::vector<Derivative> spellings;
    spell(name.substr(cut + 1), coordinates, {}, spellings);
    for (Derivative& spelling : spellings) {
      readings.push_back({std::string(name.substr(0, cut)), std::move(spelling)});
    }
  }
  if (readings.size() > 1) {
    throw InputError("\"{}\" could be {} or {}. Rename one, or write the derivative with d.", name,
                     described(readings[0], coordinates), described(readings[1], coordinates));
  }
  if (readings.empty()) {
    const std::size_t cut = name.rfind('_');
    if (cut == name.npos || !has(name.substr(0, cut))) {
      throw InputError("{}", no_such("name", name, names()));
    }
    throw InputError("\"{}\" is not a name, nor a derivative of {}: {}", name, name.substr(0, cut),
                     no_such("coordinate", name.substr(cut + 1), coordinates));
  }
  Value value = value_of(readings[0].name);
  for (const std::size_t k : readings[0].derivative) value = derivative(value, coordinates_[k]);
  return value;
}

Value Scope::derivative(Value value, Expr coordinate) {
  return value.map([&](Expr part) {
    differentiated.emplace(part, coordinate);
    return require_derivatives(differentiate(part, coordinate));
  });
}

std::size_t coordinate_index(Value value, std::string_view what) {
  if (!value.is_real() || !value.re->is(SymbolKind::coordinate)) {
    throw InputError("{} must be a coordinate.", what);
  }
  return value.re->symbol.index;
}

}  // namespace scvhost
