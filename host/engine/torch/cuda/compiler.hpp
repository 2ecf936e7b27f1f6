// CUDA source to machine code, with NVRTC. It needs neither a card nor a driver.
#pragma once

#include <filesystem>
#include <string>

namespace scvhost::tensors {

/// The cubin for a compute capability, such as 90 for 9.0. It is kept in the folder `cache`,
/// unless that is empty or cannot be written.
std::string compile_kernel(const std::string& source, int capability,
                           const std::filesystem::path& cache);

}  // namespace scvhost::tensors
