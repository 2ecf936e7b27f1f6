#include "host/engine/read_options.hpp"

#include <ATen/Parallel.h>
#include <spdlog/spdlog.h>

#include <cstdlib>

#include "host/engine/device.hpp"
#include "host/ranks/ranks.hpp"

/// Of LLVM's OpenMP runtime, which conda-forge's libraries use. Null under GCC's.
// NOLINTNEXTLINE(readability-redundant-declaration): omp.h may lack it, and never has it weak
extern "C" [[gnu::weak]] void kmp_set_defaults(const char* settings);

namespace scvhost {

EngineOptions read_engine(const Entry& manifest, Precision usual,
                          const std::optional<std::string>& callback) {
  const Names precisions = {"float64", "float32"};
  EngineOptions options;
  options.precision =
      static_cast<Precision>(manifest["precision"]
                                 .or_text(precisions[static_cast<std::size_t>(usual)])
                                 .choice("precision", precisions));
  const std::size_t engine =
      manifest["engine"].or_text("auto").choice("engine", {"auto", "simd", "torch"});
  const Entry device = manifest["device"].or_text("auto");
  const bool needs_cpu = engine == 1 && device.text() == "auto";
  const bool names_card = device.text() == "cuda" || device.text().starts_with("cuda:");
  options.device = callback && names_card ? device.text() : device.blame([&] {
    return choose_device(needs_cpu ? "cpu" : device.text(), team().local_rank);
  });
  if (callback && options.device != "cpu") {
    spdlog::warn("Using the CPU, not {}: each step calls {}, which runs on the CPU only.",
                 options.device, *callback);
    options.device = "cpu";
  }
  if (engine == 1 && options.device != "cpu") device.fail("the simd engine runs on the CPU only.");
  options.backend = engine == 2 || options.device != "cpu" ? Backend::torch : Backend::simd;
  return options;
}

void use_threads(const Entry& manifest) {
  constexpr std::size_t most_threads = 1024;
  static const int machine = at::get_num_threads();  // Before any run of a sweep has changed it
  // An idle thread spins for 200 ms by default. If it sleeps instead, a thread that another process
  // has pushed off its core can take this one.
  if (kmp_set_defaults != nullptr && std::getenv("KMP_BLOCKTIME") == nullptr)
    kmp_set_defaults("KMP_BLOCKTIME=200us");
  const int cores = std::min(machine, team().cores);
  at::set_num_threads(
      static_cast<int>(manifest["threads"].or_number(cores).count(1, most_threads)));
}

}  // namespace scvhost
