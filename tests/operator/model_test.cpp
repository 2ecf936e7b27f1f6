#include <cmath>

#include "host/model/model_file.hpp"
#include "host/operator/forecasts.hpp"
#include "tests/io/scratch.hpp"

namespace scvhost {
namespace {

const std::filesystem::path fixtures = SCV_SOURCE_DIR "/tests/operator";

/// A fixed sum of the answer to a fixed input, on a grid that the model was not trained on.
double digest_of(const Surrogate& surrogate) {
  const DataLayout& layout = surrogate.layout;
  const Samples inputs{
      1, layout.frames_in, surrogate.input.mean.size(),
      make_grid(ArrayShape(surrogate.grid.size(), 20), layout.placement, layout.periodic),
      [&](std::size_t, std::size_t, std::span<float> values) {
        for (std::size_t n = 0; n < values.size(); ++n)
          values[n] = static_cast<float>(surrogate.input.mean[0] +
                                         surrogate.input.deviation[0] *
                                             std::sin(0.3 * static_cast<double>(n)));
      }};
  const Samples outputs = forecasts_of(surrogate, inputs, {});
  std::vector<float> values(outputs.sample_size());
  outputs.read(0, 0, values);
  double digest = 0;
  for (std::size_t n = 0; n < values.size(); ++n)
    digest += values[n] * std::cos(0.3 * static_cast<double>(n));
  return digest;
}

// Short runs without their checkpoints: on Darcy flow, and on a periodic trajectory. They never
// change.
TEST_CASE("operators of format version 1 load, and give the same values") {
  for (const auto& [name, digest] : {std::pair{"cono_1.h5", 0.299785}, {"fno_1.h5", -42.4791}}) {
    CHECK(digest_of(load_surrogate(fixtures / name).value()) ==
          doctest::Approx(digest).epsilon(2e-5).scale(0));
  }
}

TEST_CASE_FIXTURE(Scratch, "faults: an operator whose parts do not fit is an error") {
  const std::vector<std::function<void(Surrogate&)>> faults = {
      [](Surrogate& s) { s.parameters.pop_back(); },
      [](Surrogate& s) { s.architecture.modes = {4}; },
      [](Surrogate& s) { s.architecture.modes[0] = 1000; },
      [](Surrogate& s) { s.architecture.width = 0; },
      [](Surrogate& s) { s.architecture.unet = 1000; },
      [](Surrogate& s) { s.grid[0].step = 0; },
      [](Surrogate& s) { s.output.deviation.clear(); },
      [](Surrogate& s) { s.frames_out = std::size_t{1} << 60; }};
  for (const auto& fault : faults) {
    Surrogate surrogate = load_surrogate(fixtures / "cono_1.h5").value();
    fault(surrogate);
    save_surrogate(folder / "model.h5", surrogate, {});
    CHECK_THROWS_AS(digest_of(load_surrogate(folder / "model.h5").value()), InputError);
  }
  const std::string whole = bytes_of(fixtures / "cono_1.h5");
  CHECK_THROWS_AS(load_surrogate(write("cut.h5", whole.substr(0, whole.size() / 2))), InputError);
  CHECK_THROWS_AS(load_model(fixtures / "cono_1.h5"), InputError);
  CHECK(!load_surrogate(SCV_SOURCE_DIR "/tests/model/version_1.h5"));
}

}  // namespace
}  // namespace scvhost
