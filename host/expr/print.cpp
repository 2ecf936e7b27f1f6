#include "host/expr/print.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/expr/callable.hpp"

namespace scvhost {
namespace {

constexpr std::size_t longest = 2000;

enum class Binding { comparison, sum, product, sign, power, atom };

struct Text {
  std::string text;
  Binding binding = Binding::atom;

  /// As an operand that must bind at least as tightly as `needed`.
  std::string at(Binding needed) const { return binding < needed ? "(" + text + ")" : text; }
};

std::string symbol_text(Expr expr, const std::vector<Text>& args, const Names& coordinates) {
  std::string text = expr->symbol.name;
  if (!expr->is(SymbolKind::field)) return text;
  if (!expr->symbol.derivative.empty()) text += '_';
  for (const std::size_t k : expr->symbol.derivative) text += coordinates[k];
  Names moved;
  for (std::size_t k = 0; k < args.size(); ++k) {
    if (args[k].text != coordinates[k]) moved.push_back(coordinates[k] + " = " + args[k].text);
  }
  return moved.empty() ? text : fmt::format("{}({})", text, fmt::join(moved, ", "));
}

std::string applied(std::string_view function, const std::vector<Text>& args) {
  Names operands;
  for (const Text& arg : args) operands.push_back(arg.text);
  return fmt::format("{}({})", function, fmt::join(operands, ", "));
}

/// k(x, y), and k_xy(x, y) for a derivative by the arguments of those names.
std::string call_text(Expr call, const std::vector<Text>& args) {
  const Callable& callable = *call->callable;
  std::string name = callable.name + (call->symbol.derivative.empty() ? "" : "_");
  for (const std::size_t k : call->symbol.derivative) name += callable.arguments[k].name;
  return applied(name, args);
}

Text operation_text(Op op, const std::vector<Text>& args) {
  using enum Binding;
  const auto infix = [&](Binding left, std::string_view mark, Binding right, Binding whole) {
    return Text{fmt::format("{}{}{}", args[0].at(left), mark, args[1].at(right)), whole};
  };
  switch (op) {
    case Op::add: return infix(sum, " + ", sum, sum);
    case Op::sub: return infix(sum, " - ", product, sum);
    case Op::mul: return infix(product, "*", product, product);
    case Op::div: return infix(product, "/", power, product);
    case Op::pow: return infix(atom, "^", sign, power);
    case Op::less: return infix(sum, " < ", sum, comparison);
    case Op::less_equal: return infix(sum, " <= ", sum, comparison);
    case Op::equal: return infix(sum, " == ", sum, comparison);
    case Op::neg: return {"-" + args[0].at(product), product};
    default: return {applied(name_of(op), args)};
  }
}

}  // namespace

std::string to_formula(Expr expr, const Names& coordinates, bool exact) {
  std::map<Expr, Text> texts;
  for (const Expr part : postorder({&expr, 1})) {
    std::vector<Text> args;
    for (const Expr arg : part->args) args.push_back(texts.at(arg));
    Text text;
    if (part->op == Op::constant) {
      text = {exact ? fmt::format("{}", part->value) : fmt::format("{:g}", part->value),
              part->value < 0 ? Binding::sign : Binding::atom};
    } else if (part->op == Op::symbol) {
      text = {symbol_text(part, args, coordinates)};
    } else if (part->op == Op::call) {
      text = {call_text(part, args)};
    } else {
      text = operation_text(part->op, args);
    }
    if (text.text.size() > longest) text.text = text.text.substr(0, longest) + "...";
    texts[part] = std::move(text);
  }
  return texts.at(expr).text;
}

}  // namespace scvhost
