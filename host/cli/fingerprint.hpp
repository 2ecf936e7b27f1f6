// What a checkpoint belongs to: every setting but `stop`, `threads`, `plugins` and `sweep`, and the
// bytes of each file and plugin in use.
#pragma once

#include "host/cli/subject.hpp"

namespace scvhost {

/// Lines of NAME, a tab and VALUE. The subject must have read the manifest, and filled it in.
std::string fingerprint_of(const Entry& manifest, const Subject& subject);

/// An InputError that lists what differs, if anything does.
void refuse_changes(const std::string& saved, const std::string& present);

}  // namespace scvhost
