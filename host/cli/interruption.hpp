#pragma once

namespace scvhost {

/// From now on, Ctrl-C and SIGTERM only ask the run to stop. Ctrl-C ends the process at once if it
/// is pressed a second time. `timeout` and schedulers send their signals in bursts, and those
/// don't.
void catch_interruptions();

bool is_interrupted();

}  // namespace scvhost
