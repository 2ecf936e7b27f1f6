// Files that formulas call as functions.
#include "host/expr/spline.hpp"
#include "host/problem/reading.hpp"

namespace scvhost {
namespace {

std::shared_ptr<const Callable> read_one(const std::string& name, const Entry& block) {
  block.allow(
      {"file", "columns", "rows", "missing", "axes", "sheet", "decimal", "of", "interpolation"});
  const Names axes = block["of"].texts();
  if (axes.empty() || axes.size() > max_grid_axes)
    block["of"].fail("name the 1 to {} columns that are the table's arguments.", max_grid_axes);
  for (std::size_t k = 0; k < axes.size(); ++k) {
    if (axes[k] == name || position_of(axes[k], axes) != k)
      block["of"].fail("the column \"{}\" is used twice.", axes[k]);
  }
  const Table table = read_table(read_source(block), {axes, {name}});
  if (table.columns.size() == axes.size()) {
    block.fail(R"({0} has no column "{1}". Say which holds the values: "columns": {{"{1}": ...}}.)",
               block["file"].text(), name);
  }
  Grid grid = grid_from_rows(axes, table.columns);
  grid.is_cubic =
      block["interpolation"].or_text("cubic").choice("interpolation", {"cubic", "linear"}) == 0;
  return interpolate(name, std::move(grid));
}

}  // namespace

void read_tables(const Entry& tables, Graph& graph) {
  for (const std::string& name : tables.keys()) {
    tables[name].blame([&] {
      require_function_name(name);
      // It hides a plugin's function, so that installing one changes no manifest's meaning.
      graph.callables[name] = read_one(name, tables[name]);
    });
  }
}

}  // namespace scvhost
