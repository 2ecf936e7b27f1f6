// Every call into the CUDA runtime. None goes to the driver's own library, so that the program
// still starts on a machine without one.
#include "host/engine/torch/cards.hpp"

#include <ATen/cuda/CUDAContextLight.h>
#include <ATen/cuda/CUDAGraph.h>
#include <ATen/ops/ones.h>
#include <c10/cuda/CUDAGuard.h>

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>

#include "host/base/cache.hpp"
#include "host/engine/device.hpp"
#include "host/engine/torch/cuda/compiler.hpp"
#include "host/engine/torch/kernel.hpp"

namespace scvhost {
namespace tensors {
namespace {

/// Plain work and each of an engine's three recordings hold a chunk's memory apart, and the
/// optimizer needs room too.
constexpr std::size_t chunks_in_free_memory = 8;
constexpr std::size_t largest_chunk = std::size_t{4} << 30;

/// Kernels belong to no one card, and stay loaded: a graph in flight may still need them.
cudaKernel_t load_kernel(const std::string& source, int capability) {
  struct Loaded {
    std::string cubin;
    cudaKernel_t kernel = nullptr;
  };
  static std::mutex mutex;
  static std::map<std::pair<std::string, int>, Loaded> all;
  const std::scoped_lock lock(mutex);
  Loaded& loaded = all[{source, capability}];
  if (loaded.kernel == nullptr) {
    loaded.cubin = compile_kernel(source, capability, cache_folder("kernels"));
    cudaLibrary_t library = nullptr;
    C10_CUDA_CHECK(cudaLibraryLoadData(&library, loaded.cubin.data(), nullptr, nullptr, 0, nullptr,
                                       nullptr, 0));
    C10_CUDA_CHECK(cudaLibraryGetKernel(&loaded.kernel, library, kernel_name));
  }
  return loaded.kernel;
}

class CardExecutor final : public Executor {
 public:
  explicit CardExecutor(at::Device device) {
    at::globalContext().lazyInitDevice(at::kCUDA);
    const c10::cuda::CUDAGuard guard(device);
    card_ = guard.current_device().index();
    const cudaDeviceProp& properties = *at::cuda::getDeviceProperties(card_);
    capability_ = 10 * properties.major + properties.minor;
    std::size_t free = 0;
    std::size_t total = 0;
    C10_CUDA_CHECK(cudaMemGetInfo(&free, &total));
    // Chunks decide the order of sums. As a power of two, their size is the same from run to run
    // unless the free memory differs a lot.
    chunk_bytes_ = extent(std::bit_floor(std::min(free / chunks_in_free_memory, largest_chunk)));
  }

  std::int64_t chunk_bytes() const override { return chunk_bytes_; }

  void run(const Tape& tape, const Operands& operands) override {
    Launch launch = launch_for(operands);
    if (launch.blocks == 0) return;
    const c10::cuda::CUDAGuard guard(card_);
    cudaKernel_t& kernel = kernels_[&tape];
    if (kernel == nullptr) kernel = load_kernel(kernel_source(tape, operands), capability_);
    void* argument = launch.argument.data();
    C10_CUDA_CHECK(cudaLaunchKernel(static_cast<const void*>(kernel), dim3(launch.blocks),
                                    dim3(block_threads), &argument, 0,
                                    c10::cuda::getCurrentCUDAStream(card_).stream()));
  }

  /// The steps of torch.cuda.graph. Capture needs a stream other than the default one, and runs
  /// nothing; a replay goes into the caller's stream, in order with all else.
  Work record(Work work) override {
    const c10::cuda::CUDAStreamGuard guard(c10::cuda::getStreamFromPool(false, card_));
    c10::cuda::device_synchronize();
    // Dropped before and after, cuBLAS's workspace lands in the graph's own memory. Otherwise
    // graphs might share one, which LibTorch may free along with any of them.
    at::cuda::clearCublasWorkspaces();
    c10::cuda::CUDACachingAllocator::emptyCache();  // Memory cannot be freed during a capture
    const auto graph = std::make_shared<at::cuda::CUDAGraph>();
    const auto finish = [&] {
      graph->capture_end();
      at::cuda::clearCublasWorkspaces();
    };
    graph->capture_begin({0, 0}, cudaStreamCaptureModeThreadLocal);
    try {
      work();
    } catch (...) {
      finish();
      throw;
    }
    finish();
    return [graph] { graph->replay(); };
  }

 private:
  c10::DeviceIndex card_;
  int capability_;
  std::int64_t chunk_bytes_;
  std::map<const Tape*, cudaKernel_t> kernels_;
};

/// A small product fails on a card that is full, held by another process, or too old for LibTorch.
std::string fault_of(int card) try {
  const at::Tensor ones =
      at::ones({2, 2}, at::Device(at::kCUDA, static_cast<c10::DeviceIndex>(card)));
  ones.mm(ones).cpu();
  return "";
} catch (const c10::Error& error) {
  const std::string message = error.what_without_backtrace();
  return message.substr(0, message.find('\n'));
}

}  // namespace

std::unique_ptr<Executor> make_card_executor(at::Device device) {
  return std::make_unique<CardExecutor>(device);
}

}  // namespace tensors

Cards installed_cards() {
  // Not C10_CUDA_CHECK, which itself throws where there is no driver.
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    return {0, "no NVIDIA driver is installed"};
  }
  int count = 0;
  if (const cudaError_t error = cudaGetDeviceCount(&count); error != cudaSuccess) {
    return {0, cudaGetErrorString(error)};
  }
  return {count, "the driver finds no card", tensors::fault_of};
}

}  // namespace scvhost
