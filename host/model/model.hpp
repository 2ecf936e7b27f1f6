#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "host/model/domain.hpp"
#include "host/model/network.hpp"

namespace scvhost {

/// Every name of a problem as an expression of coordinates, networks and trained constants.
using Quantities = std::map<std::string, Value>;

/// The solution over one stretch of time. Most models have one window and one region.
struct Window {
  std::shared_ptr<Graph> graph;
  double end = 0;  ///< The last window also serves all later times
  std::vector<Network> networks;
  std::size_t constants = 0;
  std::vector<double> parameters;   ///< As lay_out places them
  std::vector<Quantities> regions;  ///< One for each of the domain's
};

/// A trained solution. It stands alone: it needs no manifest or data file, and no plugin but those
/// whose functions it calls. Its tables are among the callables of each window's graph.
struct Model {
  Domain domain;
  Names columns;    ///< What a prediction lists: fields, unknown fields, then outputs
  Names constants;  ///< The unknown constants
  Names plugins;    ///< "kind name version", as a record
  std::vector<Window> windows;
};

/// Named arrays from which training continues.
struct SavedArray {
  std::vector<std::size_t> shape;
  std::vector<double> values;
};

inline constexpr const char* unfinished = "unfinished";

/// What a model file says of its run.
struct Provenance {
  std::string fingerprint;  ///< Of the manifest, data and plugins that it belongs to
  std::string status;       ///< As in result.json, or `unfinished`. Empty if the file has none
};

struct Checkpoint : Provenance {
  std::map<std::string, SavedArray> arrays;
};

}  // namespace scvhost
