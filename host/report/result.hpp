// What a run found, as plain values: result.json for programs, and a summary for people.
#pragma once

#include <string>
#include <vector>

#include "host/base/names.hpp"

namespace scvhost {

struct RunResult {
  struct Stage {
    std::string type;
    std::size_t steps, evaluations;
    double seconds;
  };
  struct Term {
    std::string name;
    double residual, relative;
  };
  struct Unknown {
    std::string name;
    double value;
  };
  struct Error {
    std::string name;
    double relative_l2, mse, max;
  };

  std::string status;  ///< ok, untrusted or interrupted
  std::string stop_reason;
  double seconds = 0;  ///< Of training
  std::string engine, device;
  std::vector<std::size_t> hidden;  ///< Of the last window
  std::size_t parameters = 0, windows = 0;
  std::vector<Stage> stages;
  std::vector<Term> terms;
  std::vector<Unknown> unknowns;
  std::vector<double> standard_errors;  ///< Of the unknowns, or none
  std::vector<Error> errors;
  double drift = 0;  ///< How far the fields may yet move, against their variation
  Names doubts;      ///< Why the status is untrusted
  Names notes;       ///< What else the reader should know
};

std::string to_json(const RunResult& result);
std::string summary(const RunResult& result);

/// Rows of cells as aligned columns. The first row is the heading.
std::string aligned(const std::vector<Names>& rows);

}  // namespace scvhost
