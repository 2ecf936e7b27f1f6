#pragma once

namespace scvhost {

/// In bytes: the machine's, or less under a ulimit or in a container.
double usable_memory();

/// From now on that is this process's share of the machine's or the container's.
void share_memory_among(int processes);

}  // namespace scvhost
