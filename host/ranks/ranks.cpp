#include "host/ranks/ranks.hpp"

#include <spdlog/spdlog.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <thread>

#include "host/base/error.hpp"
#include "host/base/memory.hpp"
#include "host/ranks/job.hpp"

namespace scvhost {
namespace {

Team whole_job, present;

/// As Open MPI's mpirun or Slurm's srun tells it.
long ranks_launched() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* const value = std::getenv(name)) return std::strtol(value, nullptr, 10);
  }
  return 1;
}

}  // namespace

const Team& team() { return present; }

Alone::Alone() : before_(present) {
  present.rank = 0;
  present.size = 1;
}

Alone::~Alone() { present = before_; }

void join_job() {
  const long launched = ranks_launched();
  if (launched <= 1) return;
  present = whole_job = job().start();
  if (whole_job.size != launched) {
    throw InputError("{} ranks were started, but MPI connects {}. With srun, add --mpi=pmix.",
                     launched, whole_job.size);
  }
  share_memory_among(whole_job.on_machine);
  if (whole_job.rank > 0) spdlog::set_level(spdlog::level::err);
}

void leave_job() {
  if (whole_job.size == 1) return;
  std::fflush(nullptr);
  job().barrier();
  job().finish();
  present = whole_job = {};
}

void report_failure(const char* message, int status) {
  if (whole_job.rank == 0) {
    std::cerr << message << '\n';  // Not println, which throws if the reader has gone
  } else {
    // Bad input fails on every rank. Rank 0 then ends the job first, and it is reported once.
    std::this_thread::sleep_for(std::chrono::seconds(1));
    std::cerr << fmt::format("rank {}: {}\n", whole_job.rank, message);
  }
  if (whole_job.size > 1) job().abort(status);
}

Shard shard_of(std::size_t rows) {
  const std::size_t first = rows * present.rank / present.size;
  return {first, rows * (present.rank + 1) / present.size - first};
}

Columns shard_of(Columns whole) {
  if (present.size == 1) return whole;
  const auto [first, size] = shard_of(row_count(whole));
  if (size == 0) return {};
  for (Column& column : whole) column = Column(&column[first], column.data() + first + size);
  return whole;
}

void sum_over_ranks(std::span<double> values) {
  if (present.size > 1) job().sum(values);
}

void take_from_first_rank(std::span<double> values) {
  if (present.size > 1) job().broadcast(values);
}

std::string text_of_first_rank(const std::string& text) {
  auto length = static_cast<double>(text.size());
  take_from_first_rank({&length, 1});
  std::vector<double> bytes(text.begin(), text.end());
  bytes.resize(static_cast<std::size_t>(length));
  take_from_first_rank(bytes);
  return {bytes.begin(), bytes.end()};
}

void wait_for_ranks() {
  if (present.size > 1) job().barrier();
}

}  // namespace scvhost
