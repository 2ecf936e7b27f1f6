#include "host/dataset/generate.hpp"

#include <omp.h>
#include <sys/wait.h>
#include <unistd.h>

#include <highfive/H5File.hpp>

#include "host/io/atomic_file.hpp"
#include "tests/io/scratch.hpp"
#include "tests/plugins/traced.hpp"

namespace scvhost {
namespace {

namespace fs = std::filesystem;
using Sizes = std::vector<std::size_t>;

/// An empty folder, which is also the user's cache.
struct Generating : Scratch {
  Generating() { setenv("XDG_CACHE_HOME", folder.c_str(), 1); }

  Instance darcy = instance_of(Kind::dataset, R"({"type": "darcy", "resolution": 5})");
};

std::vector<float> values_in(const fs::path& file, const std::string& name) {
  const HighFive::DataSet array = HighFive::File(file.string()).getDataSet(name);
  std::vector<float> values(array.getElementCount());
  array.read_raw(values.data());
  return values;
}

template <typename Object>
std::string label(const Object& object, const std::string& name) {
  return object.getAttribute(name).template read<std::string>();
}

TEST_CASE_FIXTURE(Generating, "a steady pair is written with its axes, grid and source") {
  generate_dataset(darcy, 3, 7, folder / "a.h5");
  const HighFive::File file(folder / "a.h5");
  CHECK(file.getDataSet("input").getDimensions() == Sizes{3, 5, 5, 1});
  CHECK(label(file.getDataSet("input"), "axes") == "sample,x,y,channel");
  CHECK(label(file.getDataSet("output"), "channels") == "u");
  CHECK(label(file, "placement") == "nodes");
  CHECK(label(file, "source") == "dataset darcy 1.0.0, resolution 5, beta 1, seed 7");
  CHECK(file.getAttribute("periodic").read<int>() == 0);
  CHECK(values_in(folder / "a.h5", "y") == std::vector<float>{0, 0.25, 0.5, 0.75, 1});
  const std::vector<float> all = values_in(folder / "a.h5", "output");
  CHECK(std::vector(all.begin() + 50, all.end()) ==
        solve_sample(darcy, describe_samples(darcy), 7, 2).output);
}

TEST_CASE_FIXTURE(Generating, "a trajectory is written with its times and its task") {
  const char* const block = R"({"type": "diffusion_reaction", "resolution": 4, "snapshots": 11})";
  generate_dataset(instance_of(Kind::dataset, block), 3, 0, folder / "a.h5");
  const HighFive::File file(folder / "a.h5");
  CHECK(file.listObjectNames() == Names{"t", "trajectory", "x", "y"});
  CHECK(file.getDataSet("trajectory").getDimensions() == Sizes{3, 11, 4, 4, 2});
  CHECK(label(file.getDataSet("trajectory"), "axes") == "sample,t,x,y,channel");
  CHECK(label(file.getDataSet("trajectory"), "channels") == "u,v");
  CHECK(label(file, "placement") == "cells");
  CHECK(file.getAttribute("frames_in").read<int>() == 5);
  CHECK(file.getAttribute("frames_out").read<int>() == 6);
  CHECK(values_in(folder / "a.h5", "x") == std::vector<float>{-0.75, -0.25, 0.25, 0.75});
  CHECK(values_in(folder / "a.h5", "t")[3] == 1.5);
}

TEST_CASE_FIXTURE(Generating, "a sample depends on neither the threads nor the number of samples") {
  omp_set_num_threads(1);
  generate_dataset(darcy, 6, 0, folder / "few.h5");
  omp_set_num_threads(4);
  generate_dataset(darcy, 20, 0, folder / "many.h5");
  std::vector<float> first = values_in(folder / "many.h5", "output");
  first.resize(first.size() / 20 * 6);
  CHECK(first == values_in(folder / "few.h5", "output"));
}

TEST_CASE_FIXTURE(Generating, "what cannot be generated is refused, and leaves no file") {
  const auto generate = [&](std::string_view block, std::size_t samples) {
    generate_dataset(instance_of(Kind::dataset, block), samples, 0, folder / "a.h5");
  };
  CHECK_REFUSED(generate(R"({"type": "darcy", "resolution": 2})", 1),
                R"("resolution" must be from 3 to 2049, and is 2.)");
  CHECK_REFUSED(generate(R"({"type": "darcy", "resolution": 2049})", 10'000'000), "GB free");
  CHECK_REFUSED(generate(R"({"type": "darcy", "resolution": 5, "beta": 1e300})", 4),
                R"(a value of "u" is unset or not finite)");
  CHECK(is_empty(folder));
  replace_text(folder / "a.h5", "mine");
  CHECK_REFUSED(generate(R"("darcy")", 1), "exists already");
  CHECK(read_text(folder / "a.h5") == "mine");
}

TEST_CASE_FIXTURE(Generating, "the cache keeps one file for each recipe") {
  const auto cached = [](std::string_view beta, std::size_t samples, std::uint64_t seed) {
    const Entry manifest = parse_manifest(fmt::format(R"({{"define": {{"b": {}}},
                         "dataset": {{"type": "darcy", "resolution": 5, "beta": "b"}}}})",
                                                      beta),
                                          "m.json");
    return cached_dataset(instantiate(shipped(), Kind::dataset, manifest["dataset"]), samples,
                          seed);
  };
  const fs::path file = cached_dataset(darcy, 2, 0);
  CHECK(file.parent_path() == folder / "scvhost" / "datasets");
  replace_text(file, "kept");
  CHECK(read_text(cached("1", 2, 0)) == "kept");
  CHECK(std::set{file, cached("2", 2, 0), cached("1", 3, 0), cached("1", 2, 1)}.size() == 4);

  const fs::path leftover = file.parent_path() / (".123." + file.filename().string());
  rename(file, leftover);
  CHECK(values_in(cached("1", 2, 0), "input").size() == 50);
  CHECK(!exists(leftover));
}

TEST_CASE_FIXTURE(Generating, "two processes that ask at once get one file") {
  const auto succeeds = [&] {
    try {
      return values_in(cached_dataset(darcy, 40, 0), "input").size() == 1000;
    } catch (const std::exception&) {
      return false;
    }
  };
  omp_set_num_threads(1);  // OpenMP's threads do not survive a fork
  const pid_t child = fork();
  if (child == 0) _exit(succeeds() ? 0 : 1);
  CHECK(succeeds());
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
}

}  // namespace
}  // namespace scvhost
