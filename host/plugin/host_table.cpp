// The host's side of the ABI. Each function here throws freely; `Guarded` turns that into a status.
#include <algorithm>
#include <cmath>
#include <mutex>

#include "host/expr/callable.hpp"
#include "host/expr/parser.hpp"
#include "host/plugin/context.hpp"
#include "host/plugin/versions.hpp"

using scvhost::InputError;

scv_expr scv_context::handle_for(scvhost::Value value) {
  values.push_back(value);
  return values.size();
}

scvhost::Value scv_context::value_of(scv_expr handle) const {
  if (handle == 0 || handle > values.size()) {
    throw InputError("it used an expression that is unset, or was kept from an earlier call.");
  }
  return values[handle - 1];
}

void scv_context::finish(std::string_view who, const std::function<scv_status()>& callback) const {
  try {
    const scv_status status = callback();
    if (fault) std::rethrow_exception(fault);
    if (status != SCV_OK) throw InputError("it gave no reason.");
  } catch (const scvhost::PlacedError&) {
    throw;
  } catch (const std::exception& error) {
    throw InputError("{} failed: {}", who, error.what());
  }
}

namespace scvhost {
namespace {

template <auto Function>
struct Guarded;

template <typename... Args, void (*Function)(scv_context&, Args...)>
struct Guarded<Function> {
  static scv_status call(scv_context* context, Args... args) {
    try {
      Function(*context, args...);
      return SCV_OK;
    } catch (...) {
      if (!context->fault) context->fault = std::current_exception();
      return SCV_FAILED;
    }
  }
};

template <typename Part>
Part& available(Part* part) {
  if (part == nullptr) throw InputError("it called a host function that is not for its kind.");
  return *part;
}

void require(const scv_context& context, Kind kind) {
  available(available(context.instance).plugin->kind == kind ? context.instance : nullptr);
}

template <typename Items>
auto item_at(const Items& items, std::uint64_t index, std::string_view what) {
  if (index >= items.size()) throw InputError("it read {} {} of {}.", what, index, items.size());
  return items[index];
}

scv_string lend(scv_context& context, std::string text) {
  const std::string& kept = context.strings.emplace_back(std::move(text));
  return {kept.data(), kept.size()};
}

// ---- Declarations

void fail(scv_context& /*context*/, scv_string message) { throw InputError("{}", view(message)); }

Option checked_option(const scv_option* declared, const Plugin& plugin) {
  const std::optional<scv_option> given = read_struct(declared);
  if (!given) {
    throw InputError("an option of \"{}\" is null, or its size is not set.", plugin.name);
  }
  Option option{given->type, std::string(view(given->name)), std::string(view(given->help)),
                std::string(view(given->fallback))};
  const auto refuse = [&](std::string_view why) {
    throw InputError(R"(the option "{}" of "{}" {}.)", option.name, plugin.name, why);
  };
  if (option.type < SCV_OPTION_NUMBER || option.type > SCV_OPTION_RESIDUALS) refuse("has no type");
  if (position_of(option.name, host_keys(plugin.kind, plugin.flags))) refuse("is the host's key");
  if (position_of(option.name, names_of(plugin.options))) refuse("is declared twice");
  if (!option.fallback.empty() && !is_json(option.fallback)) {
    refuse("has a default that is not JSON. Text needs its own quotes");
  }
  if (plugin.kind == Kind::function && option.type != SCV_OPTION_FORMULA &&
      option.type > SCV_OPTION_INTEGER) {
    refuse("is an argument, so it must be a formula, a number or an integer");
  }
  return option;
}

void declare(scv_context& context, const scv_declaration* declared) {
  available(context.instance == nullptr ? &context : nullptr);
  const std::optional<scv_declaration> given = read_struct(declared);
  if (!given || given->run == nullptr || view(given->name).empty() ||
      (given->option_count > 0 && given->options == nullptr)) {
    throw InputError("a declaration is incomplete: it needs `size`, `name` and `run`.");
  }
  Plugin plugin{static_cast<Kind>(given->kind),
                given->flags,
                std::string(view(given->name)),
                std::string(view(given->help)),
                {},
                given->run,
                given->data,
                given->highest_derivative};
  name_of(plugin.kind);
  for (const scv_option* option : std::span(given->options, given->option_count)) {
    plugin.options.push_back(checked_option(option, plugin));
  }
  if (plugin.kind == Kind::function) {
    require_function_name(plugin.name);
    if (plugin.options.empty()) throw InputError("\"{}\" declares no arguments.", plugin.name);
  }
  context.declared.push_back(std::move(plugin));
}

// ---- Options

const Option& option_named(const scv_context& context, scv_string name) {
  const std::vector<Option>& options = available(context.instance).plugin->options;
  return options[find_name("declared option", view(name), names_of(options))];
}

OptionItem option_item(const scv_context& context, scv_string name, std::uint64_t item) {
  const Option& option = option_named(context, name);
  return item_at(items_of(*context.instance, option), item, option.name + ", item");
}

void option_count(scv_context& context, scv_string name, std::uint64_t* count) {
  const Option& option = option_named(context, name);
  *count = items_of(*context.instance, option).size();
}

void option_key(scv_context& context, scv_string name, std::uint64_t item, scv_string* key) {
  *key = lend(context, option_item(context, name, item).key);
}

void option_number(scv_context& context, scv_string name, std::uint64_t item, double* number) {
  // Data sets read options from several threads, and a manifest parses all formulas into one graph.
  static std::mutex parsing;
  const std::scoped_lock lock(parsing);
  *number = number_of(option_named(context, name), option_item(context, name, item).entry);
}

void option_text(scv_context& context, scv_string name, std::uint64_t item, scv_string* text) {
  *text = lend(context, option_item(context, name, item).entry.text());
}

void option_formula(scv_context& context, scv_string name, std::uint64_t item, scv_expr* formula) {
  Scope& scope = available(context.scope);
  const std::uint32_t type = option_named(context, name).type;
  const OptionItem given = option_item(context, name, item);
  *formula = context.handle_for(given.entry.blame([&] {
    if (type == SCV_OPTION_VALUES) scope.lookup(given.key);
    const auto parse = type == SCV_OPTION_RESIDUALS ? parse_residual : parse_formula;
    return parse(given.entry.formula(), scope);
  }));
}

// ---- Expressions

void constant(scv_context& context, double re, double im, scv_expr* result) {
  Graph& graph = available(context.scope).graph();
  if (!std::isfinite(re) || !std::isfinite(im)) throw InputError("a constant is not finite.");
  *result = context.handle_for({graph.constant(re), graph.constant(im)});
}

void lookup(scv_context& context, scv_string name, scv_expr* result) {
  *result = context.handle_for(available(context.scope).lookup(view(name)));
}

void call_function(scv_context& context, scv_string function, const scv_expr* args,
                   std::uint64_t count, scv_expr* result) {
  std::vector<Value> values;
  for (const scv_expr arg : std::span(args, count)) values.push_back(context.value_of(arg));
  *result = context.handle_for(call(available(context.scope), view(function), values));
}

// ---- Equations and conditions

void coordinate_count(scv_context& context, std::uint64_t* count) {
  *count = available(context.setting).ranges.size();
}

void coordinate(scv_context& context, std::uint64_t index, scv_coordinate* result) {
  const Setting& setting = available(context.setting);
  const Range range = item_at(setting.ranges, index, "coordinate");
  const Expr value = setting.scope.coordinates()[index];
  if (!read_struct(result)) throw InputError("a coordinate's size is not set.");
  std::uint32_t role = setting.scope.time() == index ? SCV_ROLE_TIME : SCV_ROLE_PARAMETER;
  if (std::ranges::count(setting.scope.space(), value) > 0) role = SCV_ROLE_SPACE;
  write_struct(
      {0, role, lend(context, value->symbol.name), context.handle_for(value), range.min, range.max},
      result);
}

void field_count(scv_context& context, std::uint64_t* count) {
  *count = available(context.setting).fields.size();
}

void field_name(scv_context& context, std::uint64_t index, scv_string* name) {
  *name = lend(context, item_at(available(context.setting).fields, index, "field").name);
}

void moved(scv_context& context, scv_expr expr, scv_expr along, scv_expr to, scv_expr* result) {
  Exprs point = available(context.setting).scope.coordinates();
  const Expr target = context.value_of(to).real("a coordinate");
  if (mentions(target, {SymbolKind::field, SymbolKind::unknown})) {
    throw InputError("a point may not be moved by a field or an unknown.");
  }
  point[coordinate_index(context.value_of(along), "what is moved")] = target;
  *result = context.handle_for(context.value_of(expr).map(
      [&](Expr part) { return substitute(part, SymbolKind::coordinate, point); }));
}

void add_residual(scv_context& context, scv_string name, scv_expr residual) {
  available(context.setting);
  std::vector<NamedValue>& residuals = context.term.residuals;
  if (position_of(view(name), names_of(residuals))) {
    throw InputError("two residuals are named \"{}\".", view(name));
  }
  residuals.push_back({std::string(view(name)), context.value_of(residual)});
}

void add_field(scv_context& context, scv_string given, std::uint32_t is_complex, scv_expr* field) {
  require(context, Kind::equation);
  Setting& setting = *context.setting;
  const std::string name(view(given));
  const Value value = make_field(setting.scope, name, is_complex != 0, setting.components);
  setting.scope.declare(name, value);
  setting.fields.push_back({name, value});
  *field = context.handle_for(value);
}

void add_definition(scv_context& context, scv_string name, scv_expr value) {
  require(context, Kind::equation);
  context.scope->declare(std::string(view(name)), context.value_of(value));
}

void order(scv_context& context, scv_expr field, scv_expr along, std::uint64_t* highest) {
  require(context, Kind::condition);
  const Value value = context.value_of(field);
  if (!value.re->is(SymbolKind::field)) throw InputError("only a field has an order.");
  const std::size_t axis = coordinate_index(context.value_of(along), "the direction of an order");
  *highest = highest_order(context.setting->equation, value, axis);
}

void make_periodic(scv_context& context, scv_expr along, std::uint32_t exact) {
  require(context, Kind::condition);
  if (context.term.periodicity) throw InputError("one condition may make one coordinate periodic.");
  context.term.periodicity = {coordinate_index(context.value_of(along), "a period's direction"),
                              exact != 0};
}

// ---- Activations

void add_parameter(scv_context& context, scv_string /*name*/, double initial, scv_expr* result) {
  require(context, Kind::activation);
  if (!std::isfinite(initial)) throw InputError("a parameter's initial value is not finite.");
  const std::size_t arguments = context.instance->plugin->has(SCV_FLAG_WHOLE) ? 2 : 1;
  *result = context.handle_for(
      context.scope->graph().local(arguments + context.initial_parameters.size()));
  context.initial_parameters.push_back(initial);
}

// ---- Data sets

void describe(scv_context& context, const scv_layout* layout) {
  require(context, Kind::dataset);
  context.layout = checked_layout(layout);
}

}  // namespace

const scv_host host_table = {
    .size = sizeof(scv_host),
    .abi_version = SCV_ABI_VERSION,
    .extension = [](scv_string) -> const void* { return nullptr; },
    .fail = [](scv_context* context, scv_string text) { Guarded<fail>::call(context, text); },
    .declare = Guarded<declare>::call,
    .option_count = Guarded<option_count>::call,
    .option_key = Guarded<option_key>::call,
    .option_number = Guarded<option_number>::call,
    .option_text = Guarded<option_text>::call,
    .option_formula = Guarded<option_formula>::call,
    .constant = Guarded<constant>::call,
    .lookup = Guarded<lookup>::call,
    .call = Guarded<call_function>::call,
    .coordinate_count = Guarded<coordinate_count>::call,
    .coordinate = Guarded<coordinate>::call,
    .field_count = Guarded<field_count>::call,
    .field_name = Guarded<field_name>::call,
    .moved = Guarded<moved>::call,
    .add_residual = Guarded<add_residual>::call,
    .add_field = Guarded<add_field>::call,
    .add_definition = Guarded<add_definition>::call,
    .order = Guarded<order>::call,
    .make_periodic = Guarded<make_periodic>::call,
    .add_parameter = Guarded<add_parameter>::call,
    .describe = Guarded<describe>::call,
};

}  // namespace scvhost
