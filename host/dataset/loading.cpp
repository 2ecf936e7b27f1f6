#include "host/dataset/loading.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <memory>
#include <mutex>

#include "host/base/error.hpp"
#include "host/base/memory.hpp"

namespace scvhost {
namespace {

using Read = decltype(Samples::read);

/// The libraries that read the formats are not made for threads.
std::mutex file_lock;

/// Not zeroed, so that a file which claims more than it holds costs no memory.
auto floats(std::size_t count) {
  return std::make_shared_for_overwrite<float[]>(count);  // NOLINT(modernize-avoid-c-arrays)
}

/// One of the source's arrays, in the order of Samples. `ranges` follow axis_names.
void read_in_order(const Source& source, const Array& array, const Slab& ranges,
                   std::span<float> values) {
  Slab slab;
  for (const std::string& axis : source.axes)
    slab.push_back(ranges[*position_of(axis, axis_names)]);
  const ArrayShape steps = steps_of(each_of(slab, &IndexRange::count), array.column_major);
  Strides in_order;
  for (const std::string& axis : axis_names) {
    const auto position = position_of(axis, source.axes);
    if (!position || slab[*position].count == 1) continue;
    in_order.lengths.push_back(slab[*position].count);
    in_order.steps.push_back(steps[*position]);
  }
  if (std::ranges::is_sorted(in_order.steps, std::greater())) {
    array.read_slab(slab, values);
    return;
  }
  const auto stored = floats(values.size());
  array.read_slab(slab, {stored.get(), values.size()});
  gather(stored.get(), in_order, values);
}

/// Reads as much as `values` holds: whole samples from `first` on, or frames of that one.
class Reader {
 public:
  Reader(Source source, Extract extract, std::size_t frame_size)
      : source_(std::move(source)), extract_(std::move(extract)), frame_size_(frame_size) {}

  void operator()(std::size_t first, std::size_t first_frame, std::span<float> values) const {
    const std::scoped_lock lock(file_lock);
    const auto [start, count, step] = extract_.frames;
    const std::size_t held = values.size() / frame_size_;
    const IndexRange frames{start + first_frame * step, std::min(held, count), step};
    const IndexRange samples{extract_.samples.start + first, held / frames.count};
    std::size_t channel = 0;
    for (std::size_t k = 0; k < source_.arrays.size(); channel += source_.length("channel", k++)) {
      const std::string& name = source_.arrays[k].name;
      at_place(source_.file.string() + (name.empty() ? "" : ": " + name),
               [&] { read_channels(k, channel, samples, frames, values); });
    }
  }

 private:
  /// Fills the channels from `first` on with those of one array.
  void read_channels(std::size_t array, std::size_t first, const IndexRange& samples,
                     const IndexRange& frames, std::span<float> values) const {
    const std::size_t all = source_.channels();
    const std::size_t own = source_.length("channel", array);
    Slab ranges{samples, frames, {}, {}, {0, own}};
    for (std::size_t d = 0; d < extract_.grid.size(); ++d) {
      ranges[2 + d] = {0, extract_.grid[d].points, extract_.strides[d]};
    }
    const std::size_t points = values.size() / all;
    const auto apart = own == all ? nullptr : floats(points * own);
    const std::span<float> part = apart ? std::span(apart.get(), points * own) : values;
    read_in_order(source_, source_.arrays[array], ranges, part);

    const auto bad = std::ranges::find_if_not(part, [](float v) { return std::isfinite(v); });
    if (bad != part.end()) {
      throw InputError(
          "sample {} (counted from 0) has a value that is {}.",
          samples.start + (bad - part.begin()) / (part.size() / samples.count),
          std::isnan(*bad) ? "NaN or marked as missing" : "infinite in single precision");
    }
    for (std::size_t p = 0; apart && p < points; ++p) {
      std::copy_n(&part[p * own], own, &values[p * all + first]);
    }
  }

  Source source_;
  Extract extract_;
  std::size_t frame_size_;
};

Read from_memory(const Reader& reader, const Samples& samples) {
  const std::size_t size = samples.sample_size();
  const auto held = floats(samples.count * size);
  reader(0, 0, {held.get(), samples.count * size});
  return [held, samples](std::size_t sample, std::size_t frame, std::span<float> values) {
    std::copy_n(held.get() + samples.offset(sample, frame), values.size(), values.begin());
  };
}

/// A file without a name, which goes when it is closed.
std::shared_ptr<std::fstream> scratch_file(const std::filesystem::path& folder, double bytes) {
  std::error_code error;
  std::string name = folder / "scvhost-XXXXXX";
  const bool room = static_cast<double>(space(folder, error).available) > bytes;
  const int descriptor = room ? ::mkstemp(name.data()) : -1;
  if (descriptor < 0) {
    throw InputError(
        "the samples do not fit in memory, and {} cannot take a copy of {:.3g} GB. "
        "Set TMPDIR to a folder that can.",
        folder.string(), bytes / 1e9);
  }
  auto stream =
      std::make_shared<std::fstream>(name, std::ios::in | std::ios::out | std::ios::binary);
  ::unlink(name.c_str());
  ::close(descriptor);
  return stream;
}

/// Where one sample is spread over the whole file, reading it costs as much as reading all. So the
/// samples are copied in order, in as few passes as `memory` allows.
Read from_copy(const Reader& reader, const Samples& samples, double memory) {
  const std::size_t size = samples.sample_size();
  const auto bytes = static_cast<std::streamsize>(size * sizeof(float));
  const char* const folder = std::getenv("TMPDIR");
  const auto copy = scratch_file(folder == nullptr ? "/tmp" : folder,
                                 static_cast<double>(bytes) * static_cast<double>(samples.count));
  const auto check = [copy] {
    if (!*copy)
      throw InputError("the scratch copy of the samples failed: {}.", std::strerror(errno));
  };
  // A pass holds its values, those in the file's order, and the library's doubles.
  const std::size_t per_pass =
      std::max<std::size_t>(1, static_cast<std::size_t>(memory) / 4 / bytes);
  for (std::size_t first = 0; first < samples.count; first += per_pass) {
    const std::size_t count = std::min(per_pass, samples.count - first);
    const auto block = floats(count * size);
    reader(first, 0, {block.get(), count * size});
    copy->write(reinterpret_cast<const char*>(block.get()),
                static_cast<std::streamsize>(count) * bytes)
        .flush();
    check();
  }
  return [copy, samples, check](std::size_t sample, std::size_t frame, std::span<float> values) {
    const std::scoped_lock lock(file_lock);
    copy->seekg(static_cast<std::streamoff>(samples.offset(sample, frame) * sizeof(float)))
        .read(reinterpret_cast<char*>(values.data()),
              static_cast<std::streamsize>(values.size_bytes()));
    check();
  };
}

/// Every sample is read once here, so that a fault in the file does not wait for training's end.
Read from_file(const Reader& reader, const Samples& samples) {
  std::vector<float> values(samples.sample_size());
  for (std::size_t sample = 0; sample < samples.count; ++sample) reader(sample, 0, values);
  return reader;
}

bool samples_lie_apart(const Source& source) {
  return std::ranges::all_of(source.arrays, [&](const Array& array) {
    const std::string& slowest = array.column_major ? source.axes.back() : source.axes.front();
    return array.seekable && slowest == "sample";
  });
}

}  // namespace

Samples load_samples(const Source& source, const Extract& extract, double& memory) {
  Samples samples{extract.samples.count, extract.frames.count, source.channels(), extract.grid};
  if (samples.sample_size() > most_array_values) {
    throw PlacedError(source.file.string(),
                      fmt::format("a sample has {} values, past the limit of {}. Give a stride, or "
                                  "fewer frames.",
                                  samples.sample_size(), most_array_values));
  }
  const Reader reader(source, extract, samples.frame_size());
  const auto bytes = static_cast<double>(samples.count * samples.sample_size() * sizeof(float));
  if (2 * bytes <= memory) {
    samples.read = from_memory(reader, samples);
    memory -= bytes;
  } else if (samples_lie_apart(source)) {
    samples.read = from_file(reader, samples);
  } else {
    samples.read =
        at_place(source.file.string(), [&] { return from_copy(reader, samples, memory); });
  }
  return samples;
}

double memory_for_data() { return usable_memory() / 2; }

}  // namespace scvhost
