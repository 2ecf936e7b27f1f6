#pragma once

#include <string>
#include <string_view>

namespace scvhost {

/// Python pickles an integer of 2^31 or more in as few bytes as it needs, and LibTorch reads only
/// those of 8. This gives the pickle with each widened, or replaced by None if it is wider still.
std::string with_wide_integers(std::string_view pickle);

}  // namespace scvhost
