#include "host/dataset/generate.hpp"

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include <atomic>
#include <boost/hash2/xxhash.hpp>
#include <boost/interprocess/sync/file_lock.hpp>
#include <chrono>
#include <csignal>
#include <fstream>
#include <highfive/H5File.hpp>
#include <highfive/H5Utility.hpp>
#include <mutex>

#include "host/base/cache.hpp"
#include "host/dataset/source.hpp"
#include "host/io/atomic_file.hpp"
#include "host/plugin/calls.hpp"

namespace scvhost {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr auto between_reports = std::chrono::seconds(5);
const Names space_axes = {"x", "y"};

/// Holds back the first Ctrl-C or SIGTERM while it lives, so that a half-written file is removed.
class HeldSignal {
 public:
  explicit HeldSignal(int number) : number_(number) {
    caught = 0;
    sigaction(number_, nullptr, &before_);
    struct sigaction hold{};
    hold.sa_handler = [](int which) { caught = which; };
    hold.sa_flags = SA_RESETHAND | SA_RESTART;
    if (before_.sa_handler != SIG_IGN) sigaction(number_, &hold, nullptr);
  }
  HeldSignal(const HeldSignal&) = delete;
  HeldSignal& operator=(const HeldSignal&) = delete;
  ~HeldSignal() {
    sigaction(number_, &before_, nullptr);
    if (caught == number_) std::raise(number_);
  }

  static inline std::atomic<int> caught = 0;

 private:
  int number_;
  struct sigaction before_{};
};

/// "dataset darcy 1.0.0, resolution 85, beta 1, seed 0". A formula counts by its value.
std::string source_of(const Instance& instance, std::uint64_t seed) {
  std::string source = record_of(*instance.plugin);
  for (const Option& option : instance.plugin->options) {
    const Entry given = instance.block[option.name];
    const bool is_number = given && option.type <= SCV_OPTION_INTEGER;
    source += fmt::format(", {} {}", option.name,
                          is_number ? fmt::to_string(given.number()) : given.json());
  }
  return fmt::format("{}, seed {}", source, seed);
}

void write_grid(HighFive::File& file, const SampleLayout& layout) {
  file.createAttribute("placement", layout.placement);
  file.createAttribute("periodic", layout.periodic ? 1 : 0);
  for (std::size_t k = 0; k < layout.coordinates.size(); ++k)
    file.createDataSet(space_axes[k], layout.coordinates[k]);
  if (layout.times.empty()) return;
  file.createDataSet("t", layout.times);
  file.createAttribute("frames_in", layout.frames_in);
  file.createAttribute("frames_out", layout.frames_out);
}

/// Makes room for an array, and returns where its values start in the file.
std::size_t create_array(HighFive::File& file, const std::string& name, std::size_t samples,
                         const SampleLayout& layout, const Names& channels) {
  std::vector<std::size_t> shape{samples};
  std::string axes = "sample";
  const auto add_axis = [&](const std::string& axis, std::size_t length) {
    axes += "," + axis;
    shape.push_back(length);
  };
  if (!layout.times.empty()) add_axis("t", layout.times.size());
  for (std::size_t k = 0; k < layout.coordinates.size(); ++k)
    add_axis(space_axes[k], layout.coordinates[k].size());
  add_axis("channel", channels.size());
  HighFive::DataSetCreateProps at_once;
  at_once.add(HighFive::AllocationTime(H5D_ALLOC_TIME_EARLY));
  HighFive::DataSet array = file.createDataSet<float>(name, HighFive::DataSpace(shape), at_once);
  array.createAttribute("axes", axes);
  array.createAttribute("channels", fmt::to_string(fmt::join(channels, ",")));
  return array.getOffset();
}

struct Offsets {
  std::size_t input, output;
};

/// All of the file but the samples. HDF5 does not recover from a full disk, so it writes no more.
Offsets write_outline(const fs::path& path, const SampleLayout& layout, std::size_t samples,
                      const std::string& source) {
  const HighFive::SilenceHDF5 silence;
  HighFive::File file(path.string(), HighFive::File::Truncate);
  file.createAttribute("source", source);
  write_grid(file, layout);
  const bool steady = layout.times.empty();
  const Offsets offsets{
      steady ? create_array(file, "input", samples, layout, layout.inputs) : 0,
      create_array(file, steady ? "output" : "trajectory", samples, layout, layout.outputs)};
  file.flush();
  return offsets;
}

void write_sample(std::fstream& file, std::size_t offset, std::size_t number,
                  const std::vector<float>& values) {
  const std::size_t bytes = values.size() * sizeof(float);
  file.seekp(static_cast<std::streamoff>(offset + number * bytes));
  file.write(reinterpret_cast<const char*>(values.data()), static_cast<std::streamsize>(bytes));
  if (!file.flush()) throw std::system_error(errno, std::generic_category());
}

/// Solves the samples in parallel, and hands them to `store` one at a time, in any order.
void solve_all(const Instance& instance, const SampleLayout& layout, std::size_t samples,
               std::uint64_t seed, std::size_t first,
               const std::function<void(std::size_t, const SolvedSample&)>& store) {
  const auto start = Clock::now();
  auto next_report = start + between_reports;
  std::size_t stored = 0;
  std::mutex storing;
  std::exception_ptr fault;
  std::atomic<bool> failed = false;
#pragma omp parallel for schedule(dynamic)
  for (std::size_t number = 0; number < samples; ++number) {
    if (failed) continue;
    try {
      if (HeldSignal::caught != 0) instance.block.fail("generating was interrupted.");
      const SolvedSample sample = solve_sample(instance, layout, seed, first + number);
      const std::scoped_lock lock(storing);
      store(number, sample);
      if (++stored < samples && Clock::now() < next_report) continue;
      next_report = Clock::now() + between_reports;
      spdlog::info("{:6.1f} s  {} of {} samples",
                   std::chrono::duration<double>(Clock::now() - start).count(), stored, samples);
    } catch (...) {
      if (!failed.exchange(true)) fault = std::current_exception();
    }
  }
  if (fault) std::rethrow_exception(fault);
}

void require_new(const fs::path& file) {
  if (exists(fs::symlink_status(file)))
    throw PlacedError(file.string(), "this exists already. Remove it, or name another file.");
}

void require_room(const Instance& instance, double bytes, const fs::path& file) {
  const double needed = bytes + (1 << 20);  // With the coordinates and HDF5's own tables
  const auto available = static_cast<double>(fs::space(file).available);
  if (needed > available) {
    instance.block.fail(
        "this data set takes {:.1f} GB, and {} has {:.1f} GB free. Ask for fewer or smaller "
        "samples.",
        needed / 1e9, file.parent_path().string(), available / 1e9);
  }
  resize_file(file, static_cast<std::uintmax_t>(needed));  // Meets any limit on a file's size
}

/// What a process that was killed while it wrote `file` has left beside it.
void remove_leftovers(const fs::path& file) {
  for (const fs::directory_entry& entry : fs::directory_iterator(file.parent_path())) {
    if (entry.path().string().ends_with("." + file.filename().string())) remove(entry.path());
  }
}

}  // namespace

std::size_t samples_of(const Instance& instance) {
  return instance.block["samples"].or_number(1250).count(1, most_samples);
}

std::uint64_t seed_of(const Instance& instance) {
  return instance.block["seed"].or_number(0).count(0, std::size_t{1} << 53);
}

void generate_dataset(const Instance& instance, std::size_t samples, std::uint64_t seed,
                      const fs::path& file, std::size_t first) {
  require_new(file);
  const SampleLayout layout = describe_samples(instance);
  const std::string source = source_of(instance, seed);
  const double bytes = static_cast<double>(samples) * sizeof(float) *
                       static_cast<double>(layout.input_size() + layout.output_size());
  const HeldSignal interrupt(SIGINT), terminate(SIGTERM);
  replace_file(file, [&](const fs::path& temporary) {
    require_room(instance, bytes, temporary);
    spdlog::info("Generating {} samples of {} ({:.1f} MB) into {}", samples, instance.plugin->name,
                 bytes / 1e6, file.string());
    const Offsets offsets = write_outline(temporary, layout, samples, source);
    std::fstream written(temporary, std::ios::in | std::ios::out | std::ios::binary);
    solve_all(instance, layout, samples, seed, first,
              [&](std::size_t number, const SolvedSample& sample) {
                write_sample(written, offsets.input, number, sample.input);
                write_sample(written, offsets.output, number, sample.output);
              });
    require_new(file);  // Minutes may have passed
  });
}

fs::path cached_dataset(const Instance& instance, std::size_t samples, std::uint64_t seed,
                        std::size_t first) {
  const fs::path folder = cache_folder("datasets");
  if (folder.empty())
    instance.block.fail("there is no cache to generate it into. Set XDG_CACHE_HOME or HOME.");
  const std::string recipe = fmt::format("{}, {} samples from {}\n{}", source_of(instance, seed),
                                         samples, first, read_text(instance.plugin->library.file));
  boost::hash2::xxhash_64 hash;
  hash.update(recipe.data(), recipe.size());
  fs::path file = folder / fmt::format("{:016x}.h5", hash.result());
  if (exists(file)) return file;

  const fs::path lock_file = fs::path(file).replace_extension("lock");
  std::error_code ignored;
  create_directories(folder, ignored);
  if (!std::ofstream(lock_file, std::ios::app)) {
    instance.block.fail("cannot write to the cache, {}. Set XDG_CACHE_HOME to another folder.",
                        folder.string());
  }
  boost::interprocess::file_lock turn(lock_file.c_str());
  std::unique_lock lock(turn, std::try_to_lock);
  if (!lock) {
    spdlog::info("Waiting for another process to generate {}", file.string());
    lock.lock();
  }
  if (!exists(file)) {
    remove_leftovers(file);
    generate_dataset(instance, samples, seed, file, first);
  }
  return file;
}

}  // namespace scvhost
