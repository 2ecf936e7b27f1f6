#pragma once

#include <string_view>

namespace scvhost {

/// Each fuzzer defines this. Any way out but a return or an InputError is a finding.
void fuzz(std::string_view text);

}  // namespace scvhost
