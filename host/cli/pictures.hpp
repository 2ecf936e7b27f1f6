// A solution, sampled for the report.
#pragma once

#include "host/pinn/solver.hpp"
#include "host/report/run_page.hpp"

namespace scvhost {

struct RunRecord {
  const Entry& manifest;
  const Solver& solver;
  const Model& model;
};

/// The fields and their errors, the unknowns' references, and the points of each term.
void add_solution(const RunRecord& run, RunReport& report);

}  // namespace scvhost
