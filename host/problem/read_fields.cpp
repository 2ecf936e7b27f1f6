// Everything that has a name: definitions, unknowns and fields, with their ansatz.
#include <algorithm>
#include <numeric>

#include "host/expr/parser.hpp"
#include "host/problem/reading.hpp"

namespace scvhost {
namespace {

/// Marks the field symbols that net(...) gives, while an ansatz is read.
constexpr std::size_t through_net = 1;

UnknownConstant read_constant(const std::string& name, const Entry& entry) {
  if (!entry.is_object()) return {name, entry.number()};
  entry.allow({"guess", "min", "max", "of"});
  UnknownConstant constant{name};
  if (entry["min"]) constant.min = entry["min"].number();
  if (entry["max"]) constant.max = entry["max"].number();
  const auto& [_, guess, min, max] = constant;
  if (min && max && *min >= *max) entry.fail("min must be below max.");
  const double inside = min && max ? (*min + *max) / 2 : (min ? *min + 1 : (max ? *max - 1 : 1));
  constant.guess = entry["guess"].or_number(inside).number();
  if (guess < min.value_or(guess) || guess > max.value_or(guess)) {
    entry["guess"].fail("{} is outside the bounds.", guess);
  }
  // A bound is approached and never reached, so a guess on one starts a little inside.
  if (guess == min || guess == max) constant.guess += 0.01 * (inside - guess);
  return constant;
}

/// Adds the unknowns to the problem, and returns what their names stand for.
std::vector<NamedValue> read_unknowns(const Entry& unknowns, Problem& problem) {
  const Scope scope = problem.domain.make_scope(*problem.graph);
  std::vector<NamedValue> named;
  for (const std::string& name : unknowns.keys()) {
    const Entry entry = unknowns[name];
    if (!entry.is_object() || !entry["of"]) {
      named.push_back(
          {name, problem.graph->symbol({SymbolKind::unknown, problem.constants.size(), name})});
      problem.constants.push_back(read_constant(name, entry));
      continue;
    }
    entry.allow({"of", "guess"});
    Field field{name, make_field(scope, name, false, problem.components)};
    for (const Entry& argument : entry["of"].items()) {
      const std::size_t k = argument.choice("coordinate", scope.coordinate_names());
      if (std::ranges::count(field.arguments, k) > 0) argument.fail("this is named twice.");
      field.arguments.push_back(k);
    }
    if (field.arguments.empty()) entry["of"].fail("name at least one coordinate.");
    if (entry["guess"]) field.guess = entry["guess"].number();
    named.push_back({name, field.value});
    problem.fields.push_back(std::move(field));
  }
  return named;
}

/// `overrides` is a region's own `define`.
void read_definitions(const Entry& defined, const std::optional<Entry>& overrides, Scope& scope) {
  if (overrides) {
    for (const std::string& name : overrides->keys()) {
      (*overrides)[name].blame([&] { find_name("top-level definition", name, defined.keys()); });
    }
  }
  for (const std::string& name : defined.keys()) {
    const Entry entry = overrides && (*overrides)[name] ? (*overrides)[name] : defined[name];
    entry.blame([&] { scope.define(name, entry.formula(), entry.place()); });
  }
}

Expr with_mark(Expr field, std::size_t mark) {
  if (!field->is(SymbolKind::field)) return field;
  Symbol symbol = field->symbol;
  symbol.output = mark;
  return field.graph->symbol(std::move(symbol), field->args);
}

Value read_ansatz(const Entry& entry, const Field& field, Scope& scope) {
  scope.net = [](Value inner) {
    if (!inner.re->is(SymbolKind::field)) throw InputError("the argument of net must be a field.");
    return inner.map([](Expr part) { return with_mark(part, through_net); });
  };
  const Value marked = parse_formula(entry.formula(), scope);
  scope.net = {};
  if (field.value.is_real()) marked.real("the ansatz of a real field");
  return marked.map([](Expr part) {
    return substitute(part, [](Expr symbol) {
      if (symbol->is(SymbolKind::normal)) throw InputError("an ansatz may not use a normal.");
      if (symbol->is(SymbolKind::field) && symbol->symbol.output != through_net) {
        throw InputError("write net({0}) for the network's output; {0} is what the ansatz gives.",
                         symbol->symbol.name);
      }
      return with_mark(symbol, 0);
    });
  });
}

}  // namespace

void read_fields(const Entry& manifest, const Instance& equation, Problem& problem) {
  const Domain& domain = problem.domain;
  const std::vector<NamedValue> unknowns = read_unknowns(manifest["unknowns"], problem);
  std::vector<std::size_t> every_coordinate(domain.coordinates.size());
  std::ranges::iota(every_coordinate, 0);

  for (std::size_t region = 0; region < domain.region_count(); ++region) {
    Setting setting{domain.make_scope(*problem.graph), {}, problem.components};
    Scope& scope = setting.scope;
    for (const Axis& axis : domain.coordinates) setting.ranges.push_back({axis.min, axis.max});
    for (const NamedValue& unknown : unknowns) {
      manifest["unknowns"][unknown.name].blame([&] { scope.declare(unknown.name, unknown.value); });
    }
    std::optional<Entry> overrides;
    if (region > 0) overrides = manifest["regions"].items()[region - 1]["define"];
    read_definitions(manifest["define"], overrides, scope);

    trace_equation(equation, setting);
    for (const std::string& name : manifest["define"].keys()) {
      manifest["define"][name].blame([&] { scope.lookup(name); });
    }
    problem.components = setting.components;
    for (const auto& [name, value] : setting.fields) {
      problem.fields.push_back({name, value, region, every_coordinate});
    }
    problem.regions.push_back(std::move(setting));
  }

  for (const std::string& name : manifest["ansatz"].keys()) {
    const Entry entry = manifest["ansatz"][name];
    entry.blame([&] {
      Names known = names_of(problem.fields);
      known.resize(known.size() - domain.regions.size() * problem.regions[0].fields.size());
      find_name("field", name, known);
      for (Field& field : problem.fields) {
        if (field.name != name) continue;
        field.ansatz = read_ansatz(entry, field, problem.regions[field.region.value_or(0)].scope);
      }
    });
  }
}

}  // namespace scvhost
