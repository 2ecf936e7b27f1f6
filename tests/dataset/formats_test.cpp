#include <doctest/doctest.h>

#include "host/io/zip.hpp"
#include "tests/dataset/fixtures.hpp"

namespace scvhost {
namespace {

using doctest::Contains;

/// In memory, and from the disk.
void check_pairs(const std::string& json, const Places& input, const Places& output,
                 bool is_trajectory = false) {
  for (const double memory : {1e9, 0.0}) {
    CAPTURE(json);
    CAPTURE(memory);
    const Pairs pairs = dataset_of(json, memory).pairs;
    CHECK(values_of(pairs.input) == input.values());
    CHECK(values_of(pairs.output) == output.values());
    CHECK(pairs.input.frames == input.t.size());
    CHECK(pairs.output.channels == output.channels.size());
    CHECK(pairs.output.grid[0].points == output.x.size());
    CHECK(pairs.is_trajectory == is_trajectory);
  }
}

TEST_CASE("the layouts of PDEBench") {
  check_pairs(R"({"file": "pdebench_darcy.hdf5"})", {}, {.sign = -1});
  check_pairs(R"({"file": "pdebench_burgers.h5"})", {.t = {0, 1, 2}, .y = {0}},
              {.t = {3, 4, 5}, .y = {0}}, true);
  check_pairs(R"({"file": "pdebench_groups.h5", "stride": {"t": 2, "y": 2},
                  "frames": {"start": 1, "in": 2}})",
              {.t = {1, 3}, .y = {0, 2}, .channels = {0, 1}},
              {.t = {5}, .y = {0, 2}, .channels = {0, 1}}, true);
}

TEST_CASE("the layouts of FNO") {
  check_pairs(R"({"file": "fno_burgers.mat"})", {.y = {0}}, {.y = {0}, .sign = -1});
  check_pairs(R"({"file": "fno_darcy.mat", "stride": 2})", {.x = {0, 2}, .y = {0, 2}},
              {.x = {0, 2}, .y = {0, 2}, .sign = -1});
  check_pairs(R"({"file": "fno_navier_stokes.mat"})", {}, {.t = {1, 2, 3, 4, 5}}, true);
  check_pairs(R"({"file": "fno_navier_stokes.mat", "stride": {"t": 2, "x": 3}})", {.x = {0, 3}},
              {.t = {2, 4}, .x = {0, 3}}, true);
  check_pairs(R"({"file": "fno_navier_stokes.mat", "frames": {"in": 2, "out": 2}})", {.t = {1, 2}},
              {.t = {3, 4}}, true);
}

TEST_CASE("the layouts of neuraloperator") {
  check_pairs(R"({"file": "burgers.pt"})", {.y = {0}}, {.t = {1, 2, 3, 4, 5}, .y = {0}}, true);
  const Pairs darcy = dataset_of(R"({"file": "darcy.pt", "stride": {"x": 2}})").pairs;
  CHECK(values_of(darcy.output) == Places{.x = {0, 2}, .sign = -1}.values());
  const std::vector<float> flags = values_of(darcy.input);
  for (std::size_t k = 0; k < flags.size(); ++k) CHECK(flags[k] == (k % 3 == 1 ? 1 : 0));
}

TEST_CASE("a file that describes itself") {
  check_pairs(R"({"file": "own.h5"})", {.t = {0, 1}, .channels = {0, 1}},
              {.t = {2, 3, 4}, .channels = {0, 1}}, true);
  const DataLayout layout = dataset_of(R"({"file": "own.h5"})").layout;
  CHECK(layout.placement == GridPlacement::cells);
  CHECK(layout.output.channel_names == Names{"u", "v"});
  CHECK(dataset_of(R"({"file": "own.h5", "grid": "open"})").layout.placement ==
        GridPlacement::open);
}

TEST_CASE("NPY and NPZ") {
  check_pairs(R"({"input": {"file": "a.npy"}, "output": {"file": "u.npy"},
                  "axes": ["sample", "x", "y"], "stride": {"x": 3, "y": 2}})",
              {.x = {0, 3}, .y = {0, 2}}, {.x = {0, 3}, .y = {0, 2}, .sign = -1});
  check_pairs(R"({"file": "parts.npz", "input": ["p", "q"], "output": "coarse",
                  "axes": ["sample", "x", "y"]})",
              {.channels = {0, 1}}, {.x = {0, 1}, .y = {0, 1}, .sign = -1});
}

doctest::String fault_in(const std::filesystem::path& file, double memory = 1e9) {
  const std::string name = file.filename();
  const std::string json =
      file.extension() == ".npy" || file.extension() == ".npz"
          ? fmt::format(R"({{"input": {{"file": "{}", "key": {}}}, "output": {{"file": "{}"}},
                        "axes": ["sample", "x", "y"], "stride": 2}})",
                        name, name.ends_with("z") ? "\"p\"" : "null", (fixtures / "u.npy").string())
          : fmt::format(R"({{"file": "{}"}})", name);
  return refusal_of([&] { read_dataset(block_of(json, file.parent_path()), Registry(), memory); });
}

TEST_CASE("faults: a file that is cut short anywhere is refused") {
  const Scratch scratch;
  for (const char* name : {"pdebench_groups.h5", "fno_burgers.mat", "fno_darcy.mat",
                           "fno_navier_stokes.mat", "darcy.pt", "a.npy", "parts.npz"}) {
    const std::string bytes = bytes_of(fixtures / name);
    CHECK(fault_in(scratch.write(name, bytes)) == "accepted");
    // The last variable of fno_burgers.mat is not used.
    const std::size_t used = bytes.size() - (name == std::string("fno_burgers.mat") ? 80 : 1);
    for (std::size_t part = 0; part <= 16; ++part) {
      CAPTURE(doctest::String(name));
      CAPTURE(part);
      const auto file = scratch.write(name, bytes.substr(0, used * part / 16));
      CHECK(fault_in(file, part % 2 == 0 ? 0 : 1e9) == Contains(name));
    }
  }
}

TEST_CASE("faults: files that are inconsistent") {
  CHECK(fault_in(fixtures / "object.pt") == Contains("only tensors"));
  CHECK(refusal_of([] { dataset_of(R"({"file": "uneven_groups.h5", "split": [1, 1, 0]})"); }) ==
        Contains(R"("0001/data" (3 x 4 x 3 x 2) differ in shape)"));

  const Scratch scratch;
  std::vector<std::pair<std::string, std::string>> entries;
  for (const ZipEntry& entry : zip_entries(fixtures / "darcy.pt", ".pt")) {
    entries.emplace_back(entry.name, entry.open()(0, entry.size - entry.name.ends_with("data/1")));
  }
  write_zip(scratch.folder / "short.pt", entries);
  CHECK(fault_in(scratch.folder / "short.pt") == Contains(R"("y" reaches past its storage)"));
}

TEST_CASE("faults: a value that is not finite names its sample") {
  for (const double memory : {1e9, 0.0}) {
    CHECK(refusal_of([&] {
            dataset_of(R"({"file": "parts.npz", "input": ["p", "nan"], "output": "u",
                     "axes": ["sample", "x", "y"]})",
                       memory);
          }) == Contains("parts.npz: nan: sample 3 (counted from 0) has a value that is NaN"));
  }
}

TEST_CASE_FIXTURE(Scratch, "a .pt dictionary may hold integers of any size") {
  using namespace std::string_literals;
  // 2^31, -2^39 and 2^64, under keys that look like the instruction for them.
  const std::string items = "X\1\0\0\0a\x8a\5\0\0\0\x80\0"s +
                            "X\2\0\0\0\xC3\x8a\x8a\5\0\0\0\0\x80"s +
                            "X\1\0\0\0b\x8a\x09\0\0\0\0\0\0\0\0\1"s;
  std::vector<std::pair<std::string, std::string>> entries;
  for (const ZipEntry& entry : zip_entries(fixtures / "burgers.pt", ".pt")) {
    std::string& bytes = entries.emplace_back(entry.name, entry.open()(0, entry.size)).second;
    if (entry.name.ends_with("data.pkl")) bytes.insert(bytes.rfind("u."), items);
  }
  write_zip(folder / "large.pt", entries);
  check_pairs(fmt::format(R"({{"file": "{}"}})", (folder / "large.pt").string()), {.y = {0}},
              {.t = {1, 2, 3, 4, 5}, .y = {0}}, true);
}

TEST_CASE("netCDF is unpacked, and its dimensions name the axes") {
  for (const char* name : {"classic.nc", "netcdf4.nc"}) {
    const auto block = [&](const char* output) {
      return fmt::format(R"({{"file": "../../io/conventions/{}", "input": "a", "output": "{}"}})",
                         name, output);
    };
    check_pairs(block("b"), {.x = {0, 1, 2}, .y = {0}}, {.x = {0, 1, 2}, .y = {0}, .sign = -1});
    CHECK(refusal_of([&] { dataset_of(block("gappy")); }) ==
          Contains("sample 2 (counted from 0) has a value that is NaN or marked as missing"));
  }
}

TEST_CASE("faults: a sample behind a broken link is not left out") {
  CHECK(refusal_of([] {
          dataset_of(R"({"file": "../../io/conventions/lost_sample.h5", "split": [1, 1, 1]})");
        }) == Contains("0003: it is a link to \"/\" in gone.h5"));
}

TEST_CASE("limits on a data set") {
  CHECK(fault_in(fixtures / "huge.h5") == Contains("1000000000 samples, past the limit"));
}

}  // namespace
}  // namespace scvhost
