#include "host/cli/interruption.hpp"

#include <atomic>
#include <chrono>
#include <csignal>

namespace scvhost {
namespace {

using Clock = std::chrono::steady_clock;

/// Two presses of a key are at least this far apart.
constexpr std::chrono::milliseconds human_interval{300};

// Any thread may take a signal, and two may take one each.
std::atomic<bool> has_signal = false;
std::atomic<Clock::time_point> first_press{};
static_assert(decltype(first_press)::is_always_lock_free);

extern "C" void note_interruption(int signal) {
  has_signal = true;
  if (signal != SIGINT) return;
  const Clock::time_point now = Clock::now();
  Clock::time_point first{};
  if (first_press.compare_exchange_strong(first, now) || now - first < human_interval) return;
  std::signal(SIGINT, SIG_DFL);
  std::raise(SIGINT);
}

}  // namespace

void catch_interruptions() {
  std::signal(SIGINT, note_interruption);
  std::signal(SIGTERM, note_interruption);
}

bool is_interrupted() { return has_signal; }

}  // namespace scvhost
