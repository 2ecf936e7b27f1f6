#pragma once

namespace scvhost {

/// In bytes: the machine's, or less under a ulimit or in a container.
double usable_memory();

}  // namespace scvhost
