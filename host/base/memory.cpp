#include "host/base/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace scvhost {
namespace {

int sharers = 1;

}  // namespace

void share_memory_among(int processes) { sharers = processes; }

double usable_memory() {
  auto memory = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE));
  for (const char* file :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (double limit = 0; std::ifstream(file) >> limit) memory = std::min(memory, limit);
  }
  memory /= sharers;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0) memory = std::min<double>(memory, limit.rlim_cur);
  }
  return memory;
}

}  // namespace scvhost
