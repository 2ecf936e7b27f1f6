// The processes that mpirun or srun started. Every rank of a team must make the same exchanges in
// the same order. In a team of one they cost nothing.
#pragma once

#include <limits>
#include <span>
#include <string>

#include "host/base/columns.hpp"

namespace scvhost {

struct Team {
  int rank = 0, size = 1;
  int local_rank = 0;                           ///< Among the job's ranks on this machine
  int cores = std::numeric_limits<int>::max();  ///< That every rank can have to itself
  int on_machine = 1;                           ///< The job's ranks on this machine
};

/// The ranks that work on the present run.
const Team& team();

/// While one of these lives, this rank is a team of its own, with the same card and cores.
class Alone {
 public:
  Alone();
  Alone(const Alone&) = delete;
  Alone& operator=(const Alone&) = delete;
  ~Alone();

 private:
  Team before_;
};

/// Starts MPI, if a launcher started several ranks. From then on only rank 0 logs its progress.
void join_job();

/// Waits for the other ranks, and ends MPI.
void leave_job();

/// Prints the message. In a job of several ranks it ends them all, and does not return.
void report_failure(const char* message, int status);

/// This rank's part of some rows.
struct Shard {
  std::size_t first, size;
};
Shard shard_of(std::size_t rows);

/// Empty, without columns, if this rank's part has no rows.
Columns shard_of(Columns whole);

void sum_over_ranks(std::span<double> values);
void take_from_first_rank(std::span<double> values);
std::string text_of_first_rank(const std::string& text);

/// For long waits: it leaves the cores to the ranks that still work.
void wait_for_ranks();

}  // namespace scvhost
