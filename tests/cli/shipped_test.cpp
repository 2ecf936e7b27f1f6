#include "tests/cli/program.hpp"

namespace scvhost {
namespace {

/// Few points and narrow layers, and two steps of each stage.
Names shortened(const std::filesystem::path& file) {
  const Entry manifest = read_manifest(file);
  Names settings{"device=cpu", "network.hidden=[4, 4]", "sampling.points=100", "stop.steps=4"};
  for (const char* list : {"conditions", "train"}) {
    const bool is_stage = std::string_view(list) == "train";
    const char* key = is_stage ? "steps" : "points";
    std::size_t k = 0;
    for (const Entry& item : manifest[list].items()) {
      if (item.is_object() && item[key])
        settings.push_back(fmt::format("{}.{}.{}={}", list, k, key, is_stage ? 2 : 20));
      ++k;
    }
  }
  if (manifest["windows"]) settings.emplace_back("windows=1");
  return settings;
}

TEST_CASE_FIXTURE(Project, "every shipped manifest runs for a few steps, and is scored") {
  int count = 0;
  for (const char* place :
       {SCV_SOURCE_DIR "/manifests", SCV_SOURCE_DIR "/manifests/paper",
        SCV_SOURCE_DIR "/manifests/examples", SCV_SOURCE_DIR "/manifests/sweeps"}) {
    for (const auto& entry : std::filesystem::directory_iterator(place)) {
      const std::filesystem::path& file = entry.path();
      if (file.extension() != ".json" || !read_manifest(file)["domain"]) continue;
      INFO(file.string());
      const std::string out = std::to_string(++count);
      const Exit exit = scvhost(with_settings({"run", file, "--out", out}, shortened(file)));
      REQUIRE_MESSAGE(exit.status <= 1, exit.log);
      CHECK(steps_of(result(out)) > 0);
      CHECK(error_of(result(out), result(out)["errors"].keys().at(0)) > 0);
    }
  }
  CHECK(count >= 28);
}

TEST_CASE_FIXTURE(Project, "problems of different kinds reach their errors in so many steps") {
  struct Goal {
    std::string manifest, quantity;
    int steps;
    double error;  ///< About ten times what the seeds 0 and 1 give
  };
  for (const auto& [manifest, quantity, steps, error] :
       std::vector<Goal>{{"burgers", "u", 100, 3e-4},
                         {"kovasznay", "p", 40, 1e-4},
                         {"helmholtz_hole", "u", 20, 1e-4},
                         {"lorenz_inverse", "lambda1", 60, 1e-6},
                         {"examples/rabi", "w", 1000, 3e-7}}) {
    INFO(manifest);
    const Names words{"run", SCV_SOURCE_DIR "/manifests/" + manifest + ".json", "--out", manifest};
    const Names settings{"device=cpu", fmt::format(R"(stop={{"steps": {}}})", steps)};
    REQUIRE(scvhost(with_settings(words, settings)).status == 0);
    CHECK(error_of(result(manifest), quantity) < error);
  }
}

}  // namespace
}  // namespace scvhost
