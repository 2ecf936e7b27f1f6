#include "host/model/description.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "host/base/error.hpp"
#include "host/base/json_text.hpp"
#include "host/expr/calculus.hpp"
#include "host/expr/callable.hpp"

namespace scvhost {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Axis, name, min, max)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Box, min, max)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ball, center, radius)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cylinder, from, to, radius)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Polygon, vertices)

namespace {

using Json = nlohmann::json;

const Names shape_ops = {"subtract", "intersect", "add"};
const Names shape_types = {"box", "ball", "cylinder", "polygon"};
const Names symbol_kinds = {"coordinate", "normal", "observed", "unknown",
                            "trained",    "field",  "network",  "local"};
constexpr std::size_t largest_size = 1 << 16;

void require(bool holds, std::string_view what) {
  if (!holds) throw InputError("its description has {}.", what);
}

Json shapes_json(const std::vector<Shape>& shapes) {
  Json list = Json::array();
  for (const Shape& shape : shapes) {
    Json& json =
        list.emplace_back(std::visit([](const auto& form) { return Json(form); }, shape.form));
    json["name"] = shape.name;
    json["op"] = shape_ops[static_cast<std::size_t>(shape.op)];
    json["type"] = shape_types[shape.form.index()];
  }
  return list;
}

std::vector<Shape> parse_shapes(const Json& list) {
  std::vector<Shape> shapes;
  for (const Json& json : list) {
    Shape shape{json.at("name"),
                static_cast<ShapeOp>(find_name("op", json.at("op").get<std::string>(), shape_ops))};
    switch (find_name("shape", json.at("type").get<std::string>(), shape_types)) {
      case 0: shape.form = json.get<Box>(); break;
      case 1: shape.form = json.get<Ball>(); break;
      case 2: shape.form = json.get<Cylinder>(); break;
      default: shape.form = json.get<Polygon>();
    }
    shapes.push_back(std::move(shape));
  }
  return shapes;
}

Json domain_json(const Domain& domain) {
  std::vector<Axis> box = domain.coordinates;
  for (std::size_t k = 0; k < domain.space.size(); ++k)
    box[domain.space[k]] = domain.geometry.box()[k];
  std::vector<Shape> regions;
  regions.reserve(domain.regions.size());
  for (const Geometry& region : domain.regions) regions.push_back(region.shapes().front());
  return {{"coordinates", box},
          {"time", domain.time ? Json(*domain.time) : Json()},
          {"parameters", domain.parameters},
          {"geometry", shapes_json(domain.geometry.shapes())},
          {"regions", shapes_json(regions)}};
}

Domain parse_domain(const Json& json) {
  const std::vector<Axis> box = json.at("coordinates");
  std::optional<std::size_t> time;
  if (!json.at("time").is_null()) time = json["time"].get<std::size_t>();
  const std::size_t parameters = json.at("parameters");
  require(parameters < box.size() && time.value_or(0) < box.size(), "too few coordinates");
  return {box, time, parameters, parse_shapes(json.at("geometry")),
          parse_shapes(json.at("regions"))};
}

/// Lists nodes, each after its operands, and gives their positions in that list.
class NodeWriter {
 public:
  Json positions(const Exprs& roots) {
    for (const Expr expr : postorder(roots, [&](Expr part) { return written_.contains(part); })) {
      if (written_.emplace(expr, nodes.size()).second) nodes.push_back(node_json(expr));
    }
    return known(roots);
  }

  Json nodes = Json::array();

 private:
  Json known(const Exprs& exprs) const {
    Json list = Json::array();
    for (const Expr expr : exprs) list.push_back(written_.at(expr));
    return list;
  }

  Json node_json(Expr expr) const {
    if (expr.constant()) return {{"op", "constant"}, {"value", expr->value}};
    if (expr->op == Op::call) {
      return {{"op", "call"},
              {"name", expr->callable->name},
              {"derivative", expr->symbol.derivative},
              {"args", known(expr->args)}};
    }
    if (expr->op != Op::symbol) return {{"op", name_of(expr->op)}, {"args", known(expr->args)}};
    const Symbol& symbol = expr->symbol;
    Json json = {{"op", symbol_kinds[static_cast<std::size_t>(symbol.kind)]},
                 {"index", symbol.index}};
    if (!symbol.name.empty()) json["name"] = symbol.name;
    if (symbol.kind == SymbolKind::network) {
      json.update({{"output", symbol.output},
                   {"derivative", symbol.derivative},
                   {"args", known(expr->args)}});
    }
    return json;
  }

  std::map<Expr, std::size_t> written_;
};

Exprs at_positions(const Exprs& nodes, const Json& positions) {
  Exprs exprs;
  for (const std::size_t position : positions) exprs.push_back(nodes.at(position));
  return exprs;
}

std::shared_ptr<const Callable> missing_function(const std::string& name, std::size_t arity) {
  const auto refuse = [name](const Derivative&, const Columns&) -> Column {
    throw InputError(
        "the model calls the function \"{}\", and no plugin gives it. Put its library on "
        "SCV_PLUGIN_PATH.",
        name);
  };
  return std::make_shared<const Callable>(
      Callable{name, std::vector<Callable::Argument>(arity), largest_size, refuse});
}

Expr parse_call(const Json& json, Exprs args, Graph& graph) {
  const std::string name = json.at("name");
  const Derivative derivative = json.at("derivative");
  require(!args.empty() && (derivative.empty() || std::ranges::max(derivative) < args.size()),
          "an impossible call");
  auto& callable = graph.callables[name];
  if (!callable) callable = missing_function(name, args.size());
  require(callable->arguments.size() == args.size(),
          fmt::format("{} arguments for {}, which now takes {}", args.size(), name,
                      callable->arguments.size()));
  return apply(callable, std::move(args), derivative);
}

Exprs parse_nodes(const Json& list, Graph& graph) {
  Exprs nodes;
  for (const Json& json : list) {
    const std::string name = json.at("op");
    Exprs args = at_positions(nodes, json.value("args", Json::array()));
    if (name == "constant") {
      nodes.push_back(graph.constant(json.at("value")));
    } else if (name == "call") {
      nodes.push_back(parse_call(json, std::move(args), graph));
    } else if (const auto kind = position_of(name, symbol_kinds)) {
      nodes.push_back(graph.symbol(
          {static_cast<SymbolKind>(*kind), json.at("index"), json.value("name", ""),
           json.value("output", std::size_t{0}), json.value("derivative", Derivative{})},
          std::move(args)));
    } else {
      const auto op = op_named(name);
      require(op && !args.empty() && arity(*op) == args.size(), "an operation that is not known");
      nodes.push_back(graph.intern({*op, std::move(args)}));
    }
  }
  return nodes;
}

Json window_json(const Window& window) {
  NodeWriter writer;
  Json json = {{"end", window.end}, {"constants", window.constants}};
  for (const Network& network : window.networks) {
    json["networks"].push_back({{"complex", network.is_complex},
                                {"arguments", network.arguments},
                                {"features", writer.positions(network.features)},
                                {"hidden", network.hidden},
                                {"outputs", network.outputs},
                                {"activation", writer.positions(network.activation.parts)},
                                {"activation_parameters", network.activation.initial_parameters}});
  }
  for (const Quantities& quantities : window.regions) {
    Json& region = json["regions"].emplace_back(Json::object());
    for (const auto& [name, value] : quantities)
      region[name] = writer.positions({value.re, value.im});
  }
  json["nodes"] = std::move(writer.nodes);
  return json;
}

void require_locals(const Exprs& roots, std::size_t count) {
  for (const Expr part : postorder(roots)) {
    require(part->op != Op::symbol ||
                (part->symbol.index < count && part == part.graph->local(part->symbol.index)),
            "a network with a stray symbol");
  }
}

Network parse_network(const Json& json, const Exprs& nodes) {
  Network network{json.at("complex"),
                  json.at("arguments"),
                  at_positions(nodes, json.at("features")),
                  json.at("hidden"),
                  json.at("outputs"),
                  {at_positions(nodes, json.at("activation")), json.at("activation_parameters")}};
  const std::size_t parts = network.activation.parts.size();
  require(parts == 1 || (parts == 2 && network.is_complex), "an activation that fits no network");
  std::vector sizes = network.hidden;
  sizes.insert(sizes.end(), {network.arguments, network.features.size(), network.outputs});
  require(std::ranges::min(sizes) > 0 && std::ranges::max(sizes) <= largest_size,
          "an impossible size");
  require_locals(network.features, network.arguments);
  require_locals(network.activation.parts, parts + network.activation.initial_parameters.size());
  return network;
}

bool fits(Expr leaf, const Window& window, const Domain& domain) {
  const Symbol& symbol = leaf->symbol;
  if (symbol.kind == SymbolKind::network) {
    if (symbol.index >= window.networks.size()) return false;
    const Network& network = window.networks[symbol.index];
    return symbol.output < network.outputs * (network.is_complex ? 2 : 1) &&
           leaf->args.size() == network.arguments && symbol.derivative.size() <= max_order &&
           std::ranges::is_sorted(symbol.derivative) &&
           (symbol.derivative.empty() || symbol.derivative.back() < network.arguments) &&
           symbols_in(leaf->args, SymbolKind::network).empty() &&
           symbols_in(leaf->args, SymbolKind::trained).empty();
  }
  if (symbol.kind == SymbolKind::normal) return true;
  if (symbol.kind == SymbolKind::trained) {
    return symbol.index < window.constants &&
           leaf == leaf.graph->symbol({symbol.kind, symbol.index});
  }
  return symbol.index < domain.coordinates.size() &&
         leaf == leaf.graph->symbol(
                     {SymbolKind::coordinate, symbol.index, domain.coordinates[symbol.index].name});
}

Window parse_window(const Json& json, const Domain& domain, const Callables& callables) {
  Window window{std::make_shared<Graph>(), json.at("end"), {}, json.at("constants")};
  require(window.constants <= largest_size, "an impossible size");
  window.graph->callables = callables;
  const Exprs nodes = parse_nodes(json.at("nodes"), *window.graph);
  for (const Json& network : json.at("networks"))
    window.networks.push_back(parse_network(network, nodes));
  for (const Json& region : json.at("regions")) {
    Quantities& quantities = window.regions.emplace_back();
    for (const auto& [name, positions] : region.items()) {
      const Exprs parts = at_positions(nodes, positions);
      quantities[name] = {parts.at(0), parts.at(1)};
      for (const Expr part : postorder(parts)) {
        require(part->op != Op::symbol || fits(part, window, domain), "a symbol that fits nothing");
      }
    }
  }
  require(window.regions.size() == domain.region_count(), "the wrong number of regions");
  return window;
}

}  // namespace

std::string describe_model(const Model& model) {
  Json json = {{"domain", domain_json(model.domain)},
               {"columns", model.columns},
               {"constants", model.constants},
               {"plugins", model.plugins}};
  for (const Window& window : model.windows) json["windows"].push_back(window_json(window));
  return json_text(json);
}

std::string describe_activation(const Activation& activation) {
  NodeWriter writer;
  Json json = {{"parts", writer.positions(activation.parts)},
               {"parameters", activation.initial_parameters}};
  json["nodes"] = std::move(writer.nodes);
  return json.dump();
}

Activation parse_activation(std::string_view description, Graph& graph) {
  const Json json = Json::parse(description);
  Activation activation{at_positions(parse_nodes(json.at("nodes"), graph), json.at("parts")),
                        json.at("parameters")};
  const std::size_t parts = activation.parts.size();
  require(parts == 1 || parts == 2, "an activation that fits no network");
  require_locals(activation.parts, parts + activation.initial_parameters.size());
  return activation;
}

Model parse_model(std::string_view description, const Callables& callables) {
  const Json json = Json::parse(description);
  Model model{parse_domain(json.at("domain")), json.at("columns"), json.at("constants"),
              json.at("plugins")};
  for (const Json& window : json.at("windows"))
    model.windows.push_back(parse_window(window, model.domain, callables));
  require(model.windows.size() == 1 || (model.domain.time && !model.windows.empty()),
          "no window to use");
  return model;
}

}  // namespace scvhost
