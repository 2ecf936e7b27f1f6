// MPI's own errors end the job, as they do by default, so no return code is looked at.
#include "host/ranks/job.hpp"

#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <stdexcept>
#include <thread>

namespace scvhost {
namespace {

enum class Exchange { sum, broadcast, barrier };

/// Ranks that have decided differently would wait for each other for ever. So before each
/// exchange they compare its kind and its size. Returns the size as MPI counts it.
int agree_on(Exchange exchange, std::size_t size) {
  if (size > std::numeric_limits<int>::max())
    throw std::runtime_error("the ranks cannot exchange more than 16 GiB at once.");
  const auto code = static_cast<std::int64_t>(3 * size + static_cast<std::size_t>(exchange));
  std::array extremes{code, -code};
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, extremes.data(), 2, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD, &request);
  for (int is_done = 0; exchange == Exchange::barrier && is_done == 0;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (extremes[0] != -extremes[1]) {
    throw std::runtime_error(
        "the ranks have gone out of step. Each needs the same program, arguments and files, and "
        "the same kind of processor.");
  }
  return static_cast<int>(size);
}

/// The cores that this rank may use, divided among the ranks of the machine that may use them too.
int share_of_cores(MPI_Comm machine) {
  int neighbours = 0;
  MPI_Comm_size(machine, &neighbours);
  cpu_set_t own{};
  sched_getaffinity(0, sizeof own, &own);
  std::vector<cpu_set_t> all(neighbours);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, machine);
  int sharers = 0;
  for (cpu_set_t& other : all) {
    CPU_AND(&other, &other, &own);
    sharers += CPU_COUNT(&other) > 0 ? 1 : 0;
  }
  return std::max(CPU_COUNT(&own) / std::max(sharers, 1), 1);
}

Team start() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  Team team;
  MPI_Comm_rank(MPI_COMM_WORLD, &team.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &team.size);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &team.local_rank);
  MPI_Comm_size(machine, &team.on_machine);
  // One thread count for all, so that what every rank computes for itself rounds alike.
  team.cores = share_of_cores(machine);
  MPI_Allreduce(MPI_IN_PLACE, &team.cores, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  MPI_Comm_free(&machine);
  return team;
}

void finish() { MPI_Finalize(); }

void end_all(int status) { MPI_Abort(MPI_COMM_WORLD, status); }

void sum(std::span<double> values) {
  const int size = agree_on(Exchange::sum, values.size());
  MPI_Allreduce(MPI_IN_PLACE, values.data(), size, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

void broadcast(std::span<double> values) {
  const int size = agree_on(Exchange::broadcast, values.size());
  MPI_Bcast(values.data(), size, MPI_DOUBLE, 0, MPI_COMM_WORLD);
}

void barrier() { agree_on(Exchange::barrier, 0); }

}  // namespace
}  // namespace scvhost

extern "C" const scvhost::Job scvhost_job = {scvhost::start, scvhost::finish,    scvhost::end_all,
                                             scvhost::sum,   scvhost::broadcast, scvhost::barrier};
