#include <cmath>

#include "host/io/arrays.hpp"
#include "tests/cli/program.hpp"

namespace scvhost {
namespace {

using doctest::Contains;

struct Operators : Project {
  Column array(const std::string& file, std::string_view name) const {
    const Arrays arrays = hdf5_arrays(folder / file);
    return arrays.at(position_of(name, names_of(arrays)).value()).read();
  }

  /// The mean relative error of `predict` on the last `count` of 60 samples.
  double error_of_predictions(const std::string& out, const Names& settings,
                              std::size_t count) const {
    std::filesystem::remove(folder / "data.h5");
    REQUIRE(scvhost(with_settings({"generate", "m.json", "--out", "data.h5"}, settings)).status ==
            0);
    const Exit exit = scvhost({"predict", out, "data.h5", "--out", "answers.h5"});
    REQUIRE_MESSAGE(exit.status == 0, exit.log);
    const Column truth = array("data.h5", "output");
    const Column found = array("answers.h5", "output");
    REQUIRE(found.size() == truth.size());
    const std::size_t size = truth.size() / 60;
    double sum = 0;
    for (std::size_t sample = 60 - count; sample < 60; ++sample) {
      double error = 0;
      double norm = 0;
      for (std::size_t n = sample * size; n < (sample + 1) * size; ++n) {
        error = std::hypot(error, found[n] - truth[n]);
        norm = std::hypot(norm, truth[n]);
      }
      sum += error / norm;
    }
    return sum / static_cast<double>(count);
  }
};

TEST_CASE_FIXTURE(Operators, "CoNO and FNO learn, and predict gives the errors that they report") {
  for (const std::string type : {"cono", "fno"}) {
    CAPTURE(type);
    const Entry result =
        run(darcy, type,
            {"operator.type=" + type, type == "fno" ? "operator.width=16" : "operator.width=4",
             "stop.steps=150", R"(dataset.tests={"fine": {"resolution": 25}})"});
    CHECK(result["status"].text() == "ok");
    CHECK(error_of(result, "test") < 0.15);
    CHECK(error_of(result, "fine") < 0.2);
    CHECK(error_of_predictions(type, {}, 6) ==
          doctest::Approx(error_of(result, "test")).epsilon(1e-4));
    CHECK(error_of_predictions(type, {"dataset.resolution=25"}, 6) ==
          doctest::Approx(error_of(result, "fine")).epsilon(1e-4));
    CHECK(exists(folder / type / "report.html"));
    CHECK(exists(folder / type / "solution.vtk"));
  }
}

TEST_CASE_FIXTURE(Operators, "a trajectory is rolled out, and each channel is scored") {
  const std::string manifest = R"({"operator": {"type": "cono", "width": 4},
      "dataset": {"type": "diffusion_reaction", "samples": 30, "resolution": 12, "grain": 4, "snapshots": 7,
                  "time": 1, "frames": {"in": 2, "out": 4}},
      "train": [{"type": "soap", "epochs": 8}, {"type": "soap", "epochs": 2, "unroll": 3, "lr": 1e-3}]})";
  const Entry result = run(manifest, "run");
  CHECK(result["status"].text() == "ok");
  CHECK(result["errors"].keys() ==
        Names{"validation", "validation.u", "validation.v", "test", "test.u", "test.v"});
  CHECK(steps_of(result) == 8 * 24 * 4 / 8 + 2 * 24 * 2 / 8);
  REQUIRE(scvhost({"generate", "m.json", "--out", "data.h5"}).status == 0);
  REQUIRE(scvhost({"predict", "run", "data.h5", "--out", "later.h5"}).status == 0);
  CHECK(array("later.h5", "trajectory").size() == 30 * 4 * 12 * 12 * 2);
}

TEST_CASE_FIXTURE(Operators, "an operator's run resumes to the same bits") {
  const std::string stages =
      R"(train=[{"type": "adam", "epochs": 1}, {"type": "soap", "epochs": 10}])";
  for (const int pause : {3, 6, 9, 47})
    run(darcy, "broken", {stages, "threads=2", fmt::format("stop.steps={}", pause)}, resume);
  run(darcy, "broken", {stages, "threads=2"}, resume);
  run(darcy, "whole", {stages, "threads=2"});
  CHECK(steps_of(result("whole")) == 66);
  CHECK(weights("broken") == weights("whole"));
  CHECK(attempt(darcy, "whole", {stages, "dataset.beta=2"}, resume).log ==
        Contains("dataset.beta was 1"));
}

TEST_CASE_FIXTURE(Operators, "a thread that had no validation sample to score can train") {
  const std::string few =
      R"({"operator": "cono", "dataset": {"type": "darcy", "resolution": 43, "samples": 10}})";
  CHECK(steps_of(run(few, "out", {"stop.steps=2", "threads=2"})) == 2);
}

TEST_CASE_FIXTURE(Operators, "a run that was fitted to the clock is repeated by its manifest") {
  const Entry timed = run(darcy, "timed", {"stop.seconds=1"});
  CHECK(timed["stop_reason"].text() == "seconds");
  CHECK(scvhost({"run", "timed/manifest.json", "--out", "again"}).status <= 1);
  CHECK(weights("again") == weights("timed"));

  const std::string more = fmt::format("stop.steps={}", steps_of(timed) + 200);
  CHECK(
      scvhost({"run", "timed/manifest.json", "--out", "timed", "--resume", "--set", more}).status <=
      1);
  CHECK(weights("timed") != weights("again"));

  CHECK(run(darcy, "early", {"stop.seconds=1e6", "stop.residual=0.5"})["stop_reason"].text() ==
        "residual");
  CHECK(scvhost({"run", "early/manifest.json", "--out", "as_early"}).status <= 1);
  CHECK(weights("as_early") == weights("early"));
}

TEST_CASE_FIXTURE(Operators,
                  "the test sets have no part in training, and noise goes where it is asked for") {
  const Entry clean = run(darcy, "clean", {"stop.steps=60"});
  const Entry tested =
      run(darcy, "tested",
          {"stop.steps=60", "dataset.noise.test=2", R"(dataset.tests={"calm": {"noise": 0}})"});
  CHECK(weights("tested") == weights("clean"));
  CHECK(error_of(tested, "test") > 1.2 * error_of(clean, "test"));
  CHECK(error_of(tested, "calm") == doctest::Approx(error_of(clean, "test")));
  CHECK(error_of(run(darcy, "noisy", {"stop.steps=60", "dataset.noise.train=2"}), "validation") >
        error_of(clean, "validation"));
}

TEST_CASE_FIXTURE(Operators,
                  "an operator that is no better than a guess, or that diverges, is not trusted") {
  CHECK(run(darcy, "starved", {"stop.steps=1"})["doubts"].json().find("answering with the mean") !=
        std::string::npos);
  const Entry diverged =
      run(darcy, "diverged", {R"(train=[{"type": "adam", "epochs": 9, "lr": 1e12}])"});
  CHECK(diverged["stop_reason"].text() == "not_finite");
  CHECK(std::isfinite(error_of(diverged, "test")));
}

TEST_CASE_FIXTURE(Operators, "a run starts from another, and a sweep compares operators") {
  const Entry first = run(darcy, "first", {"stop.steps=40"});
  CHECK(error_of(run(darcy, "second", {"stop.steps=0", "start_from=first"}), "test") ==
        error_of(first, "test"));
  CHECK(attempt(darcy, "third", {"operator.width=5", "start_from=first"}).log ==
        Contains("they differ in the operator"));
  const Exit sweep = scvhost({"sweep", "m.json", "--vary", "operator.activation=cgelu,modrelu",
                              "--set", "stop.steps=5", "--out", "sweep"});
  CHECK_MESSAGE(sweep.status <= 1, sweep.log);
  CHECK(bytes_of(folder / "sweep" / "sweep.csv").find("error.test") != std::string::npos);
}

TEST_CASE_FIXTURE(Operators, "mistakes in an operator's manifest are named") {
  for (const auto& [setting, message] : std::vector<std::pair<std::string, const char*>>{
           {"operator.type=con", R"(Did you mean "cono"?)"},
           {"operator.modes=[4, 40]", "operator.modes[1]"},
           {"operator.modes=[4]", "one for each of the data's 2 axes"},
           {R"(operator={"type": "fno", "unet": 2})", R"(no key "unet")"},
           {R"(operator={"type": "fno", "activation": "modrelu"})", "the network is real"},
           {R"(operator={"type": "cono", "width": 512, "modes": 13, "layers": 16})",
            "Lower width or modes"},
           {"train=lm", R"(no optimizer "lm")"},
           {R"(train=["soap", "adam"])", "the stage before this one needs epochs"},
           {"dataset.noise=0.1", "dataset.noise"},
           {"dataset.stride=20", "It needs at least two"},
           {"network.hidden=[4]", R"(no key "network")"}}) {
    const Exit exit = attempt(darcy, "run", {setting});
    CHECK(exit.status == 2);
    CHECK(exit.log == Contains(message));
  }
  run(darcy, "run", {"stop.steps=1"});
  CHECK(scvhost({"predict", "run", "data.h5"}).log == Contains("--out"));
}

TEST_CASE_FIXTURE(Operators, "every shipped operator manifest runs, on a few small samples") {
  int count = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(SCV_SOURCE_DIR "/manifests")) {
    if (entry.path().extension() != ".json" || !read_manifest(entry.path())["dataset"]) continue;
    const std::string out = std::to_string(++count);
    const bool is_line = read_manifest(entry.path())["dataset"]["type"].text() == "burgers";
    const Exit exit = scvhost(with_settings(
        {"run", entry.path(), "--out", out},
        {"device=cpu", "dataset.samples=4", "dataset.split=[2, 1, 1]", "dataset.tests={}",
         "stop.steps=1", is_line ? "dataset.resolution=256" : "dataset.resolution=16"}));
    REQUIRE_MESSAGE(exit.status <= 1, entry.path().string(), exit.log);
    CHECK(error_of(result(out), "test") > 0);
  }
  CHECK(count >= 10);
}

}  // namespace
}  // namespace scvhost
