#include "host/engine/torch/cuda/compiler.hpp"

#include <nvrtc.h>

#include <fstream>
#include <memory>
#include <optional>
#include <sstream>

#include "host/base/error.hpp"
#include "host/io/atomic_file.hpp"

namespace scvhost::tensors {
namespace {

namespace fs = std::filesystem;

void check(nvrtcResult result) {
  if (result == NVRTC_SUCCESS) return;
  throw std::runtime_error(fmt::format("NVRTC failed: {}", nvrtcGetErrorString(result)));
}

/// NVRTC's defaults round division and roots correctly and keep subnormals, as the CPU does.
std::string run_nvrtc(const std::string& source, const std::string& option) {
  nvrtcProgram program = nullptr;
  check(nvrtcCreateProgram(&program, source.c_str(), "tape.cu", 0, nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program,
                                                                            nvrtcDestroyProgram);
  const auto fetch = [&](auto get_size, auto get) {
    std::size_t size = 0;
    check(get_size(program, &size));
    std::string bytes(size, '\0');
    check(get(program, bytes.data()));
    return bytes;
  };
  const char* const options = option.c_str();
  if (const nvrtcResult result = nvrtcCompileProgram(program, 1, &options);
      result != NVRTC_SUCCESS) {
    throw std::runtime_error(fmt::format("NVRTC cannot compile a kernel with {}: {}\n{}", option,
                                         nvrtcGetErrorString(result),
                                         fetch(nvrtcGetProgramLogSize, nvrtcGetProgramLog)));
  }
  return fetch(nvrtcGetCUBINSize, nvrtcGetCUBIN);
}

std::string digest(std::string_view bytes) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(bytes));
}

/// A cache file holds all that the cubin was made from, the cubin's digest, and the cubin. So a
/// damaged file, or another kernel's under the same name, is never loaded.
std::string entry(const std::string& recipe, const std::string& cubin) {
  return recipe + digest(cubin) + cubin;
}

std::optional<std::string> read_cubin(const fs::path& file, const std::string& recipe) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  const std::string_view found = bytes.view();
  std::string cubin(found.substr(std::min(found.size(), entry(recipe, "").size())));
  return found == entry(recipe, cubin) ? std::optional(cubin) : std::nullopt;
}

/// False if it could not, which costs the next run some time and nothing else.
bool try_to_write(const fs::path& file, const std::string& bytes) try {
  create_directories(file.parent_path());
  replace_text(file, bytes);
  return true;
} catch (const std::runtime_error&) {
  return false;
}

}  // namespace

std::string compile_kernel(const std::string& source, int capability, const fs::path& cache) {
  const std::string option = fmt::format("--gpu-architecture=sm_{}", capability);
  if (cache.empty()) return run_nvrtc(source, option);
  int major = 0;
  int minor = 0;
  check(nvrtcVersion(&major, &minor));
  const std::string recipe = fmt::format("// NVRTC {}.{} {}\n{}", major, minor, option, source);
  const fs::path file = cache / digest(recipe);
  if (const auto cubin = read_cubin(file, recipe)) return *cubin;
  std::string cubin = run_nvrtc(source, option);
  try_to_write(file, entry(recipe, cubin));
  return cubin;
}

}  // namespace scvhost::tensors
