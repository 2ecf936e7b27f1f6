// What a checkpoint belongs to: every setting but `stop`, `threads`, `plugins` and `sweep`, and the
// bytes of each file and plugin in use. A shipped plugin counts by its version, since its bytes
// change with every build of scvhost.
#pragma once

#include "host/cli/subject.hpp"

namespace scvhost {

/// Lines of NAME, a tab and VALUE. The subject must have read the manifest, and filled it in.
std::string fingerprint_of(const Entry& manifest, const Subject& subject);

/// Whether one of its files had the bytes of this one.
bool has_file(const std::string& fingerprint, const std::filesystem::path& file);

/// An InputError that lists what differs, if anything does.
void refuse_changes(const std::string& saved, const std::string& present);

}  // namespace scvhost
