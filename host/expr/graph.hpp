// The expression graph: real-valued, immutable and shared. Equal expressions are one node, so
// comparing handles compares structure, and common subexpressions are found by construction.
#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "host/expr/op.hpp"

namespace scvhost {

class Graph;
struct Callable;
struct Node;

/// A handle to a node. Operands have smaller ids than the nodes that use them.
struct Expr {
  Graph* graph = nullptr;
  std::uint32_t id = 0;

  const Node* operator->() const;
  std::optional<double> constant() const;
  bool is(double value) const { return constant() == value; }
  friend bool operator==(Expr a, Expr b) { return a.id == b.id; }
  friend auto operator<=>(Expr a, Expr b) { return a.id <=> b.id; }
};

using Exprs = std::vector<Expr>;

/// The arguments to differentiate by, in rising order: {0, 0, 1} is d³/dx²dy, and {} the value.
using Derivative = std::vector<std::size_t>;

enum class SymbolKind : std::uint8_t {
  coordinate,
  normal,    ///< A component of the unit normal; its index is the coordinate's
  observed,  ///< A column that comes with the points
  unknown,   ///< A constant to identify, as the user sees it
  trained,   ///< The unbounded number that the optimizer moves in its place
  field,     ///< A real field, or one part of a complex one, at the point in the node's args
  network,   ///< Output `output` of network `index`, at the inputs in the node's args
  local,     ///< An argument of an activation or an embedding
};

/// A leaf. Fields and networks are functions: their nodes have args, and carry a derivative.
struct Symbol {
  SymbolKind kind = SymbolKind::local;
  std::size_t index = 0;
  std::string name;
  std::size_t output = 0;
  Derivative derivative;

  friend bool operator==(const Symbol&, const Symbol&) = default;
};

struct Node {
  Op op = Op::constant;
  Exprs args;
  double value = 0;
  Symbol symbol;  ///< A call uses its derivative only
  std::shared_ptr<const Callable> callable;

  bool is(SymbolKind kind) const { return op == Op::symbol && symbol.kind == kind; }
  friend bool operator==(const Node&, const Node&) = default;
};

using Callables = std::map<std::string, std::shared_ptr<const Callable>, std::less<>>;

class Graph {
 public:
  static constexpr std::size_t max_nodes = 500'000;

  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  Expr constant(double value);
  Expr symbol(Symbol symbol, Exprs args = {});
  Expr local(std::size_t index) { return symbol({SymbolKind::local, index}); }

  /// The node as given; `apply` simplifies first.
  Expr intern(Node node);
  const Node& operator[](std::uint32_t id) const { return nodes_[id]; }

  /// [variable][id of an expression], for all that have been taken.
  std::map<Expr, std::unordered_map<std::uint32_t, Expr>> derivatives;

  /// What formulas may call besides the built-in functions, and the names that they did call.
  Callables callables;
  std::set<std::string> called;

 private:
  struct Bucket {
    std::uint32_t hash = 0, id = max_nodes;
    bool is_free() const { return id == max_nodes; }
  };

  void grow_buckets();

  std::deque<Node> nodes_;
  /// Open addressing, at most half full. A standard map would spend most of the time on its links.
  std::vector<Bucket> buckets_ = std::vector<Bucket>(64);
};

inline const Node* Expr::operator->() const { return &(*graph)[id]; }

Expr apply(Op op, Exprs args);

Expr operator+(Expr a, Expr b);
Expr operator-(Expr a, Expr b);
Expr operator*(Expr a, Expr b);
Expr operator/(Expr a, Expr b);
Expr operator-(Expr a);
inline Expr operator+(double a, Expr b) { return b.graph->constant(a) + b; }
inline Expr operator-(double a, Expr b) { return b.graph->constant(a) - b; }
inline Expr operator-(Expr a, double b) { return a - a.graph->constant(b); }
inline Expr operator*(double a, Expr b) { return b.graph->constant(a) * b; }
inline Expr operator/(double a, Expr b) { return b.graph->constant(a) / b; }

/// Each node below `roots` once, operands first. A node that `is_leaf` is not looked into.
Exprs postorder(std::span<const Expr> roots, const std::function<bool(Expr)>& is_leaf = {});

/// The symbols of one kind below `roots`.
Exprs symbols_in(std::span<const Expr> roots, SymbolKind kind);
bool mentions(Expr expr, std::initializer_list<SymbolKind> kinds);

/// The largest parts of `roots` that are not constants and hold no symbol of those kinds.
Exprs parts_free_of(std::span<const Expr> roots, std::initializer_list<SymbolKind> kinds);

/// Rebuilds `expr` from its leaves up, and passes each symbol and each call through `replace`.
Expr rebuild(Expr expr, const std::function<Expr(Expr symbol_or_call)>& replace);

/// Rebuilds `expr` with the symbols for which `replace` gives something else.
Expr substitute(Expr expr, const std::function<std::optional<Expr>(Expr symbol)>& replace);

/// Puts `values[k]` in the place of the symbol of that kind with index k.
Expr substitute(Expr expr, SymbolKind kind, std::span<const Expr> values);

/// A graph with no nodes, whose formulas may call the same functions. What is derived for one
/// solution goes into one of these, so that the problem's own graph does not grow with the run.
std::shared_ptr<Graph> empty_like(const Graph& graph);

/// The same expressions as nodes of another graph.
Exprs copy_into(Graph& graph, std::span<const Expr> exprs);
inline Expr copy_into(Graph& graph, Expr expr) { return copy_into(graph, {&expr, 1})[0]; }

}  // namespace scvhost
