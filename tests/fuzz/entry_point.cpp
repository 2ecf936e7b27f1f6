#include "tests/fuzz/entry_point.hpp"

#include "host/base/error.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    scvhost::fuzz({data, size});
  } catch (const scvhost::InputError&) {
    return 0;
  }
  return 0;
}
