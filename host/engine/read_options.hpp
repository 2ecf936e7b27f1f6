// The keys of a manifest that say what computes.
#pragma once

#include <optional>

#include "host/engine/options.hpp"
#include "host/manifest/entry.hpp"

namespace scvhost {

/// `callback` names a function that each step calls, and that keeps the run on the CPU.
EngineOptions read_engine(const Entry& manifest, Precision usual,
                          const std::optional<std::string>& callback);

/// Reads `threads`, and has the process use that many.
void use_threads(const Entry& manifest);

}  // namespace scvhost
