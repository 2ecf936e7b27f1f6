#pragma once

#include <doctest/doctest.h>

#include <algorithm>

#include "host/dataset/dataset.hpp"
#include "tests/io/scratch.hpp"
#include "tests/refusal.hpp"

namespace scvhost {

inline const std::filesystem::path fixtures = SCV_SOURCE_DIR "/tests/dataset/files";

inline Entry block_of(const std::string& json, const std::filesystem::path& folder = fixtures) {
  return parse_manifest(R"({"dataset": )" + json + "}", folder / "m.json")["dataset"];
}

inline Dataset dataset_of(const std::string& json, std::optional<double> memory = {}) {
  return read_dataset(block_of(json), Registry(), memory);
}

/// Also checks that a frame read by itself is the same.
inline std::vector<float> values_of(const Samples& samples) {
  std::vector<float> values(samples.count * samples.sample_size());
  for (std::size_t k = 0; k < samples.count; ++k) {
    samples.read(k, 0, std::span(values).subspan(k * samples.sample_size(), samples.sample_size()));
  }
  std::vector<float> last(samples.frame_size());
  samples.read(samples.count - 1, samples.frames - 1, last);
  CHECK(std::equal(last.rbegin(), last.rend(), values.rbegin()));
  return values;
}

/// The values that files/make.py gives to these places.
struct Places {
  std::vector<int> samples{0, 1, 2, 3, 4}, t{0}, x{0, 1, 2, 3}, y{0, 1, 2}, channels{0};
  int sign = 1;

  std::vector<float> values() const {
    std::vector<float> numbers{0};
    for (const auto& digits : {samples, t, x, y, channels}) {
      std::vector<float> longer;
      for (const float number : numbers) {
        for (const int digit : digits) longer.push_back(10 * number + sign * digit);
      }
      numbers = longer;
    }
    return numbers;
  }
};

}  // namespace scvhost
