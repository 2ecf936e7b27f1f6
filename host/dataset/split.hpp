#pragma once

#include <cstddef>

#include "host/manifest/entry.hpp"

namespace scvhost {

/// Numbers of samples. Training takes the first ones, and validation and testing the last, so that
/// those stay the same when there is less to train on.
struct Split {
  std::size_t train, validation, test;
};

/// Three fractions of `count`, or three whole counts.
Split read_split(const Entry& entry, std::size_t count);

}  // namespace scvhost
