#include "host/dataset/prediction.hpp"

#include <doctest/doctest.h>

#include "host/dataset/contents.hpp"
#include "tests/dataset/fixtures.hpp"

namespace scvhost {
namespace {

using doctest::Contains;

TEST_CASE("a layout survives as JSON") {
  const DataLayout layout =
      dataset_of(R"({"file": "own.h5", "stride": {"t": 2}, "frames": {"start": 1}})").layout;
  CHECK(parse_layout(layout_json(layout)) == layout);
  CHECK_THROWS_AS(parse_layout("{}"), InputError);
}

TEST_CASE("inputs are read at their own resolution, from any format") {
  const DataLayout darcy = dataset_of(R"({"file": "fno_darcy.mat", "stride": 2})").layout;
  CHECK(values_of(read_inputs(fixtures / "fno_darcy.mat", darcy)) == Places{}.values());
  CHECK(values_of(read_inputs(fixtures / "a.npy", darcy)) == Places{}.values());
  CHECK(refusal_of([&] { read_inputs(fixtures / "darcy.pt", darcy); }) ==
        Contains(R"(holds "x" (5)"));
  CHECK(refusal_of([&] { read_inputs(fixtures / "one.npy", darcy); }) ==
        Contains("takes the axes"));
}

TEST_CASE("a trajectory gives the frames that training took, unless it has just enough") {
  const DataLayout layout = dataset_of(R"({"file": "pdebench_groups.h5", "stride": {"t": 2},
                                           "frames": {"start": 1, "in": 2}})")
                                .layout;
  CHECK(values_of(read_inputs(fixtures / "pdebench_groups.h5", layout)) ==
        Places{.t = {1, 3}, .channels = {0, 1}}.values());
  CHECK(values_of(read_inputs(fixtures / "one.npy", layout)) ==
        Places{.samples = {0}, .t = {0, 1}, .channels = {0, 1}}.values());
}

TEST_CASE("outputs are laid out as the data set's were, in every format") {
  const Scratch scratch;
  const std::vector<std::tuple<std::string, std::string, ArrayShape>> cases{
      {R"({"file": "pdebench_darcy.hdf5"})", "tensor", {5, 1, 4, 3}},
      {R"({"file": "fno_navier_stokes.mat"})", "u", {5, 4, 3, 5}},
      {R"({"file": "pdebench_groups.h5"})", "data", {5, 3, 4, 3, 2}},
      {R"({"input": {"file": "a.npy"}, "output": {"file": "u.npy"}, "axes": ["y", "x", "sample"]})",
       "output",
       {5, 4, 3}}};
  for (const auto& [json, key, shape] : cases) {
    const Dataset dataset = dataset_of(json);
    DataLayout reversed = dataset.layout;
    reversed.input = reversed.output;
    reversed.frames_in = dataset.pairs.output.frames;
    for (const std::string ending : {".h5", ".npy", ".npz", ".mat", ".pt"}) {
      const auto file = scratch.folder / (key + ending);
      CAPTURE(file);
      write_outputs(file, dataset.layout, dataset.pairs.output);
      const Array written = contents_of(file).arrays.at(0);
      CHECK(written.name == (ending == ".npy"               ? ""
                             : file.filename() == "data.h5" ? "*/data"
                                                            : key));
      CHECK(written.shape == shape);
      CHECK(values_of(read_inputs(file, reversed)) == values_of(dataset.pairs.output));
    }
  }
}

TEST_CASE("stacked outputs go back to their own keys") {
  const Scratch scratch;
  const Dataset dataset = dataset_of(R"({"file": "parts.npz", "input": "u", "output": ["p", "q"],
                                         "axes": ["sample", "x", "y"]})");
  write_outputs(scratch.folder / "out.h5", dataset.layout, dataset.pairs.output);
  const std::vector<float> q = Places{.channels = {1}}.values();
  CHECK(contents_of(scratch.folder / "out.h5").at("q").read() == Column(q.begin(), q.end()));
  CHECK(refusal_of([&] {
          write_outputs(scratch.folder / "out.npy", dataset.layout, dataset.pairs.output);
        }) == Contains("holds one array"));
}

TEST_CASE("faults: a prediction that fails leaves the old file") {
  const Scratch scratch;
  const Dataset dataset = dataset_of(R"({"file": "fno_darcy.mat"})");
  Samples failing = dataset.pairs.output;
  failing.read = [](std::size_t sample, std::size_t, std::span<float>) {
    if (sample == 3) throw InputError("no good");
  };
  const auto file = scratch.write("out.h5", "old");
  CHECK(refusal_of([&] { write_outputs(file, dataset.layout, failing); }) == Contains("no good"));
  CHECK(bytes_of(file) == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(scratch.folder), {}) == 1);
}

}  // namespace
}  // namespace scvhost
