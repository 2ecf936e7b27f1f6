#include "host/expr/graph.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "host/base/error.hpp"
#include "host/expr/callable.hpp"

namespace scvhost {
namespace {

/// Blind to the order of the args, so that b + a finds a + b.
std::uint32_t hash_of(const Node& node) {
  constexpr std::size_t mix = 0x9e3779b97f4a7c15;
  std::size_t hash = std::bit_cast<std::uint64_t>(node.value) + static_cast<std::size_t>(node.op);
  hash = hash * mix + node.symbol.index;
  hash = hash * mix + node.symbol.output;
  for (const std::size_t k : node.symbol.derivative) hash = hash * mix + k + 1;
  for (const Expr arg : node.args) hash += std::rotl((arg.id + 1) * mix, 29) * mix;
  return static_cast<std::uint32_t>((hash ^ (hash >> 32)) * mix >> 32);
}

bool is_any(Expr expr, std::initializer_list<SymbolKind> kinds) {
  return std::ranges::any_of(kinds, [&](SymbolKind kind) { return expr->is(kind); });
}

bool commuted(const Node& a, const Node& b) {
  return a.op == b.op && (a.op == Op::add || a.op == Op::mul) && a.args[0] == b.args[1] &&
         a.args[1] == b.args[0];
}

}  // namespace

std::optional<double> Expr::constant() const {
  const Node& node = (*graph)[id];
  return node.op == Op::constant ? std::optional(node.value) : std::nullopt;
}

Expr Graph::constant(double value) { return intern({Op::constant, {}, value == 0 ? 0 : value}); }

Expr Graph::symbol(Symbol symbol, Exprs args) {
  return intern({Op::symbol, std::move(args), 0, std::move(symbol)});
}

Expr Graph::intern(Node node) {
  const std::uint32_t hash = hash_of(node);
  const std::size_t mask = buckets_.size() - 1;
  std::size_t k = hash & mask;
  for (; !buckets_[k].is_free(); k = (k + 1) & mask) {
    if (buckets_[k].hash != hash) continue;
    const Node& known = nodes_[buckets_[k].id];
    if (known == node || commuted(known, node)) return {this, buckets_[k].id};
  }
  if (nodes_.size() == max_nodes) {
    throw InputError("the formulas and their derivatives need over {} operations.", max_nodes);
  }
  const auto id = static_cast<std::uint32_t>(nodes_.size());
  nodes_.push_back(std::move(node));
  buckets_[k] = {hash, id};
  if (2 * nodes_.size() > buckets_.size()) grow_buckets();
  return {this, id};
}

void Graph::grow_buckets() {
  const std::size_t mask = 2 * buckets_.size() - 1;
  for (const Bucket bucket : std::exchange(buckets_, std::vector<Bucket>(mask + 1))) {
    if (bucket.is_free()) continue;
    std::size_t k = bucket.hash & mask;
    while (!buckets_[k].is_free()) k = (k + 1) & mask;
    buckets_[k] = bucket;
  }
}

Exprs postorder(std::span<const Expr> roots, const std::function<bool(Expr)>& is_leaf) {
  Exprs order;
  std::vector<bool> seen(roots.empty() ? 0 : std::ranges::max(roots).id + 1);
  std::vector<std::pair<Expr, std::size_t>> path;  // A node, and its next operand
  const auto enter = [&](Expr expr) {
    if (seen[expr.id]) return;
    seen[expr.id] = true;
    path.emplace_back(expr, is_leaf && is_leaf(expr) ? expr->args.size() : 0);
  };
  for (const Expr root : roots) {
    enter(root);
    while (!path.empty()) {
      auto& [expr, next] = path.back();
      if (next < expr->args.size()) {
        enter(expr->args[next++]);
      } else {
        order.push_back(expr);
        path.pop_back();
      }
    }
  }
  return order;
}

Exprs symbols_in(std::span<const Expr> roots, SymbolKind kind) {
  Exprs symbols = postorder(roots);
  std::erase_if(symbols, [&](Expr expr) { return !expr->is(kind); });
  return symbols;
}

bool mentions(Expr expr, std::initializer_list<SymbolKind> kinds) {
  return std::ranges::any_of(postorder({&expr, 1}), [&](Expr part) { return is_any(part, kinds); });
}

Exprs parts_free_of(std::span<const Expr> roots, std::initializer_list<SymbolKind> kinds) {
  std::set<Expr> bound;
  std::set<Expr> free;
  const auto note = [&](Expr part) {
    if (!bound.contains(part) && !part.constant()) free.insert(part);
  };
  for (const Expr part : postorder(roots)) {
    if (is_any(part, kinds)) {
      bound.insert(part);
    } else if (std::ranges::any_of(part->args, [&](Expr arg) { return bound.contains(arg); })) {
      bound.insert(part);
      std::ranges::for_each(part->args, note);
    }
  }
  std::ranges::for_each(roots, note);
  return {free.begin(), free.end()};
}

Expr rebuild(Expr expr, const std::function<Expr(Expr)>& replace) {
  std::map<Expr, Expr> rebuilt;
  for (const Expr old : postorder({&expr, 1})) {
    Exprs args;
    for (const Expr arg : old->args) args.push_back(rebuilt.at(arg));
    if (old->op == Op::symbol) {
      rebuilt[old] = replace(old.graph->symbol(old->symbol, std::move(args)));
    } else if (old->op == Op::call) {
      rebuilt[old] = replace(apply(old->callable, std::move(args), old->symbol.derivative));
    } else if (args == old->args) {
      rebuilt[old] = old;
    } else {
      rebuilt[old] = apply(old->op, std::move(args));
    }
  }
  return rebuilt.at(expr);
}

Expr substitute(Expr expr, const std::function<std::optional<Expr>(Expr)>& replace) {
  return rebuild(expr, [&](Expr part) {
    return part->op == Op::symbol ? replace(part).value_or(part) : part;
  });
}

Expr substitute(Expr expr, SymbolKind kind, std::span<const Expr> values) {
  return substitute(expr, [&](Expr symbol) {
    return symbol->is(kind) ? std::optional(values[symbol->symbol.index]) : std::nullopt;
  });
}

std::shared_ptr<Graph> empty_like(const Graph& graph) {
  auto empty = std::make_shared<Graph>();
  empty->callables = graph.callables;
  empty->called = graph.called;
  return empty;
}

Exprs copy_into(Graph& graph, std::span<const Expr> exprs) {
  std::unordered_map<std::uint32_t, Expr> copies;
  for (const Expr old : postorder(exprs)) {
    Node node = (*old.graph)[old.id];
    for (Expr& arg : node.args) arg = copies.at(arg.id);
    copies[old.id] = graph.intern(std::move(node));
  }
  Exprs copied;
  for (const Expr expr : exprs) copied.push_back(copies.at(expr.id));
  return copied;
}

}  // namespace scvhost
