// The steps of read_problem.
#pragma once

#include "host/io/table.hpp"
#include "host/problem/problem.hpp"

namespace scvhost {

constexpr std::size_t max_points = 20'000'000;

Domain read_domain(const Entry& manifest);

/// Makes each table a function that formulas in `graph` can call.
void read_tables(const Entry& tables, Graph& graph);

/// Declares definitions and unknowns, traces the equation once per region, and reads the ansatz.
void read_fields(const Entry& manifest, const Instance& equation, Problem& problem);

void read_terms(const Entry& manifest, const Instance& equation, const Registry& registry,
                Problem& problem);
void read_data(const Entry& manifest, Problem& problem);

/// Reads `weight` and `scale` for each residual, and refuses residuals that cannot be trained.
Term make_term(std::string name, const Entry& block, Role role,
               const std::vector<NamedValue>& residuals, Scope& scope);

/// The value of each coordinate that `at` names, by its position.
std::map<std::size_t, double> read_fixed(const Entry& at, const Domain& domain);

/// A `where` or a `weight`: real, and of the point alone. None if the entry is empty.
std::optional<Expr> read_point_formula(const Entry& entry, Scope& scope);

Names region_names(const Domain& domain);

/// The coordinate at whose end a face lies; none for the face of a shape.
std::optional<std::size_t> axis_of_face(const Domain& domain, const std::string& face);

bool uses_normal(Value value);

/// Where a block holds if its selectors do not say.
enum class Habitat { interior, boundary, initial };

/// The part of a block's points that lies in one region; perhaps none.
Locus read_locus(const Entry& block, Habitat habitat, bool needs_normals, std::size_t region,
                 Problem& problem);

/// The part of the boundary of `region` that it shares with `beyond`; perhaps none.
Locus interface_between(const Domain& domain, std::size_t region, std::size_t beyond);

/// The keys that any block with a `file` takes.
inline const Names file_keys = {"file",  "columns", "rows",    "missing", "axes",
                                "sheet", "decimal", "outside", "at"};

TableSource read_source(const Entry& block);

/// One quantity of a table: a real column, or two for a complex one.
struct Observation {
  std::string name;
  Columns parts;
};

struct Observations {
  Columns points;
  std::vector<Observation> quantities;
  Names units;  ///< The file's name and its units; empty if it gives none
};

/// The coordinates of a block's file, and each of its columns that names something in `scope`.
Observations read_observations(const Entry& block, const Domain& domain, Scope& scope);

/// The rows of `points` that lie in the domain. Any other is an error, unless the block drops them.
std::vector<std::size_t> rows_inside(const Entry& block, const Domain& domain,
                                     const Columns& points);

void refuse_too_few_equations(const Entry& equation, const Problem& problem);
void refuse_too_few_conditions(const Entry& conditions, const Problem& problem);

/// These two, and every other fault that would train to a small loss and a wrong answer.
void refuse_ill_posed(const Entry& manifest, const Problem& problem);

}  // namespace scvhost
