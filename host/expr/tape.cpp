#include "host/expr/tape.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

#include "host/expr/callable.hpp"

namespace scvhost {
namespace {

Expr integer_power(Expr base, unsigned n) {
  if (n == 1) return base;
  const Expr half = integer_power(base, n / 2);
  return n % 2 == 0 ? half * half : half * half * base;
}

/// Rewrites small whole powers as products, leaving `inputs` as they are.
Exprs multiply_out_powers(std::span<const Expr> outputs, const std::map<Expr, Slot>& inputs) {
  std::map<Expr, Expr> rebuilt;
  const auto is_input = [&](Expr expr) { return inputs.contains(expr); };
  for (const Expr old : postorder(outputs, is_input)) {
    Expr& made = rebuilt[old] = old;
    if (is_input(old) || old->op == Op::constant) continue;
    if (old->op == Op::symbol) throw std::logic_error("a tape lacks the input " + old->symbol.name);
    Exprs args;
    for (const Expr arg : old->args) args.push_back(rebuilt.at(arg));
    const double n = old->op == Op::pow ? args[1].constant().value_or(0) : 0;
    if (n != 0 && std::fmod(n, 1) == 0 && std::abs(n) <= largest_multiplied_power) {
      const Expr product = integer_power(args[0], static_cast<unsigned>(std::abs(n)));
      made = n > 0 ? product : 1 / product;
    } else if (args != old->args) {
      made = old.graph->intern({old->op, std::move(args), 0, old->symbol, old->callable});
    }
  }
  Exprs results;
  for (const Expr output : outputs) results.push_back(rebuilt.at(output));
  return results;
}

struct Operation {
  Expr result;
  Op op;
  Exprs args;
};

/// The nodes in an order to compute them, each product that only a sum uses fused into that sum.
std::vector<Operation> schedule(const Exprs& outputs, const std::map<Expr, Slot>& known) {
  const auto is_known = [&](Expr expr) { return known.contains(expr); };
  Exprs order = postorder(outputs, is_known);
  std::erase_if(order, is_known);
  std::map<Expr, int> uses;
  for (const Expr output : outputs) ++uses[output];
  for (const Expr expr : order) {
    for (const Expr arg : expr->args) ++uses[arg];
  }
  std::set<Expr> fused;
  std::vector<Operation> operations;
  for (const Expr expr : order) {
    Operation operation{expr, expr->op, expr->args};
    const auto fuse = [&](std::size_t k, Op op) {
      const Expr product = expr->args[k];
      if (product->op != Op::mul || uses[product] > 1 || is_known(product)) return false;
      operation = {expr, op, {product->args[0], product->args[1], expr->args[1 - k]}};
      return fused.insert(product).second;
    };
    if (expr->op == Op::add && !fuse(1, Op::mul_add)) fuse(0, Op::mul_add);
    if (expr->op == Op::sub) fuse(1, Op::neg_mul_add);
    operations.push_back(std::move(operation));
  }
  std::erase_if(operations, [&](const Operation& each) { return fused.contains(each.result); });
  return operations;
}

void append(Tape& tape, const Operation& operation, Slot result,
            const std::vector<Slot>& operands) {
  Instruction& instruction = tape.code.emplace_back(Instruction{operation.op, result});
  if (operation.op != Op::call) {
    instruction.args.fill(operands[0]);
    std::ranges::copy(operands, instruction.args.begin());
    return;
  }
  instruction.args.fill(static_cast<Slot>(tape.callbacks.size()));
  tape.callbacks.push_back(
      {operands,
       [callable = operation.result->callable, derivative = operation.result->symbol.derivative](
           const Columns& arguments) { return (*callable)(derivative, arguments); }});
}

}  // namespace

Tape make_tape(std::span<const Expr> inputs, std::span<const Expr> outputs) {
  Tape tape{.inputs = inputs.size(), .outputs = outputs.size()};
  std::map<Expr, Slot> slots;
  for (Slot k = 0; k < inputs.size(); ++k) slots.emplace(inputs[k], k);
  const Exprs results = multiply_out_powers(outputs, slots);
  for (const Expr expr : postorder(results, [&](Expr part) { return slots.contains(part); })) {
    if (expr->op != Op::constant || slots.contains(expr)) continue;
    slots[expr] = static_cast<Slot>(tape.first_temporary());
    tape.constants.push_back(expr->value);
  }

  const std::vector<Operation> operations = schedule(results, slots);
  const auto output_slot = [&](std::size_t k) { return static_cast<Slot>(tape.inputs + k); };
  for (std::size_t k = 0; k < results.size(); ++k) slots.emplace(results[k], output_slot(k));
  std::map<Expr, const Operation*> last_use;
  for (const Operation& operation : operations) {
    for (const Expr arg : operation.args) last_use[arg] = &operation;
  }

  std::vector<Slot> spare;
  for (const Operation& operation : operations) {
    std::vector<Slot> operands;
    for (const Expr arg : operation.args) {
      operands.push_back(slots.at(arg));
      if (operands.back() >= tape.first_temporary() && last_use[arg] == &operation) {
        spare.push_back(operands.back());
        last_use[arg] = nullptr;
      }
    }
    if (!slots.contains(operation.result)) {
      if (spare.empty())
        spare.push_back(static_cast<Slot>(tape.first_temporary() + tape.temporaries++));
      slots[operation.result] = spare.back();
      spare.pop_back();
    }
    append(tape, operation, slots.at(operation.result), operands);
  }
  for (std::size_t k = 0; k < results.size(); ++k) {
    const Slot from = slots.at(results[k]);
    if (from != output_slot(k)) tape.code.push_back({Op::copy, output_slot(k), {from, from, from}});
  }
  return tape;
}

}  // namespace scvhost
