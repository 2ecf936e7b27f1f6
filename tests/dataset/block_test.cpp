#include <doctest/doctest.h>

#include <cstdlib>

#include "tests/dataset/fixtures.hpp"

namespace scvhost {
namespace {

using doctest::Contains;
using Positions = std::vector<std::size_t>;

std::string darcy_with(const std::string& keys) {
  return R"({"file": "fno_darcy.mat", )" + keys + "}";
}

doctest::String fault_of_block(const std::string& json) {
  return refusal_of([&] { dataset_of(json); });
}

TEST_CASE("validation and testing take the last samples") {
  const Dataset usual = dataset_of(darcy_with(R"("noise": 1)"));
  CHECK(usual.train == Positions{0, 1, 2});
  CHECK(usual.validation == Positions{3});
  CHECK(usual.test == Positions{4});
  for (const std::string split : {"[1, 1, 1]", "[0.2, 0.2, 0.2]"}) {
    const Dataset fewer = dataset_of(darcy_with(R"("split": )" + split));
    CHECK(fewer.train == Positions{0});
    CHECK(fewer.validation == usual.validation);
    CHECK(fewer.test == usual.test);
  }
  CHECK(dataset_of(darcy_with(R"("split": [0.6, 0.4, 0])")).validation == Positions{3, 4});
}

TEST_CASE("a stride keeps the true positions") {
  const auto x_of = [](const std::string& keys) {
    return dataset_of(darcy_with(R"("stride": {"x": 2}, )" + keys)).pairs.input.grid[0];
  };
  CHECK(x_of(R"("grid": "nodes")") == GridAxis{2, 0, 2.0 / 3, false});
  CHECK(x_of(R"("grid": "cells")") == GridAxis{2, 0.125, 0.5, false});
  CHECK(x_of(R"("periodic": true)") == GridAxis{2, 0, 0.5, true});
}

TEST_CASE("the defaults that are written read the same again") {
  for (const std::string json :
       {R"({"file": "pdebench_groups.h5"})", R"({"file": "burgers.pt"})", R"({"file": "own.h5"})",
        R"({"file": "pdebench_darcy.hdf5", "tests": {"other": {"file": "pdebench_darcy.hdf5"}}})",
        R"({"file": "fno_navier_stokes.mat"})",
        R"({"file": "fno_navier_stokes.mat", "frames": {"in": 2}})"}) {
    CAPTURE(json);
    const Entry block = block_of(json);
    const Dataset first = read_dataset(block, Registry());
    for (const char* key : {"input", "output", "axes", "split", "stride", "grid", "periodic"}) {
      CHECK(block[key].exists());
    }
    const Entry written = block_of(block.json());
    const Dataset second = read_dataset(written, Registry());
    CHECK(written.json() == block.json());
    CHECK(second.layout == first.layout);
    CHECK(second.pairs.is_trajectory == first.pairs.is_trajectory);
    CHECK(values_of(second.pairs.output) == values_of(first.pairs.output));
  }
}

TEST_CASE("tests take all of another file, but only the test samples of the same one") {
  const Dataset dataset = dataset_of(darcy_with(R"("stride": 2, "tests": {
      "fine": {"stride": 1}, "other": {"file": "parts.npz", "input": "p", "output": "u"}})"));
  REQUIRE(dataset.tests.size() == 2);
  CHECK(values_of(dataset.tests[0].pairs.input) == Places{.samples = {4}}.values());
  CHECK(values_of(dataset.tests[1].pairs.input) == Places{.x = {0, 2}, .y = {0, 2}}.values());

  const Dataset longer =
      dataset_of(R"({"file": "own.h5", "tests": {"on": {"frames": {"out": 4}}}})");
  CHECK(values_of(longer.tests[0].pairs.output) ==
        Places{.samples = {4}, .t = {2, 3, 4, 5}, .channels = {0, 1}}.values());
}

TEST_CASE("a plugin's tests are its test samples with other options") {
  const Scratch cache;
  setenv("XDG_CACHE_HOME", cache.folder.c_str(), 1);
  const Registry registry = Registry::installed();
  const Entry block = block_of(R"({"type": "darcy", "samples": 10, "resolution": 9, "seed": 3,
      "split": [6, 2, 2], "tests": {"twice": {"beta": 2}, "fine": {"resolution": 17}}})");
  const Dataset dataset = read_dataset(block, registry);
  const std::vector<float> all = values_of(dataset.pairs.output);
  const std::vector<float> twice = values_of(dataset.tests[0].pairs.output);
  REQUIRE(twice.size() == 2 * 81);
  for (std::size_t k = 0; k < twice.size(); ++k) CHECK(twice[k] == 2 * all[8 * 81 + k]);
  CHECK(twice[40] > 0);
  CHECK(shape_of(dataset.tests[1].pairs.input.grid) == ArrayShape{17, 17});
  CHECK(dataset.plugins.size() == 1);

  const Entry written = block_of(block.json());
  CHECK(values_of(read_dataset(written, registry).tests[0].pairs.output) == twice);
  CHECK(written.json() == block.json());
  unsetenv("XDG_CACHE_HOME");
}

TEST_CASE("a wrong key or shape lists what the file holds") {
  const Contains listing(R"(fno_darcy.mat holds "coeff" (5 x 4 x 3) and "sol" (5 x 4 x 3).)");
  CHECK(fault_of_block(darcy_with(R"("input": "a")")) == listing);
  CHECK(fault_of_block(darcy_with(R"("axes": ["sample", "x"])")) == listing);
  CHECK(fault_of_block(darcy_with(R"("input": "sol", "output": "coeff")")) == listing);
  // Its x and y are coordinates, and not neuraloperator's.
  CHECK(fault_of_block(R"({"file": "mesh.npz"})") == Contains(R"(give "input" and "output")"));
}

TEST_CASE("a block that makes no sense is refused") {
  const std::vector<std::pair<std::string, const char*>> cases{
      {R"("split": [4, 1, 1])", "split: this needs 4 + 1 + 1 samples, and there are 5"},
      {R"("split": [4, 0, 1])", "split[1]: expected a number above 0"},
      {R"("split": [0.8, 0.2, 0.2])", "sum is at most 1"},
      {R"("split": [3, 0.1, 0.1])", "split[1]: expected a whole number"},
      {R"("stride": 3)", "one point along y"},
      {R"("stride": {"t": 2})", "stride.t: the arrays have no such axis"},
      {R"("stride": 2, "periodic": true)", "stride: a stride of 2 does not divide the period"},
      {R"("frames": {"in": 2})", "frames: the arrays have no axis"},
      {R"("axes": ["sample", "x", "x"])", "named twice"},
      {R"("axes": ["samples", "x", "y"])", R"(Did you mean "sample")"},
      {R"("axes": ["t", "x", "y"])", R"(lack "sample")"},
      {R"("axes": ["sample", "x", "y"], "input": "sol", "output": "sol")", "both input and output"},
      {R"("strides": 2)", R"(Did you mean "stride")"},
      {R"("tests": {"a": {"split": [1, 1, 1]}})",
       "tests.a.split: this key belongs to the main set"},
      {R"("split": [4, 1, 0], "tests": {"a": {}})", "leaves none"},
      {R"("tests": {"a": {"input": ["coeff", "coeff"]}})", "tests.a: this has 2 input channels"},
      {R"("output": {"file": "parts.npz", "key": "few"}, "input": "coeff",
          "axes": ["sample", "x", "y"])",
       "differ in their samples"}};
  for (const auto& [keys, message] : cases)
    CHECK(fault_of_block(darcy_with(keys)) == Contains(message));
  CHECK(fault_of_block(R"({"file": "own.h5", "frames": {"in": 5, "out": 2}})") ==
        Contains("7 frames are needed"));
  CHECK(fault_of_block(R"({"file": "make.py"})") == Contains("must end in .h5"));
  CHECK(fault_of_block(R"({"file": "none.h5"})") == Contains("No such file"));
  CHECK(fault_of_block("{}") == Contains(R"(Give "file", or "type")"));
}

}  // namespace
}  // namespace scvhost
