#include <csignal>

#include "host/model/model_file.hpp"
#include "tests/cli/program.hpp"

namespace scvhost {
namespace {

using doctest::Contains;

struct Resumed : Project {
  /// Stops at each of `pauses` in turn, and requires the bits of a run straight to the last.
  Entry check_pauses(const std::string& manifest, Names settings, const std::vector<int>& pauses) {
    const std::string whole = fmt::format("whole{}", ++number);
    const std::string broken = fmt::format("broken{}", number);
    settings.emplace_back();
    for (const int pause : pauses) {
      settings.back() = fmt::format("stop.steps={}", pause);
      run(manifest, broken, settings, resume);
    }
    run(manifest, whole, settings);
    CHECK(weights(broken) == weights(whole));
    CHECK(result(broken)["residuals"].json() == result(whole)["residuals"].json());
    const auto losses = [&](const std::string& out) {
      return read_table({folder / out / "history.csv"}, {{"step", "loss"}}).columns;
    };
    CHECK(losses(broken) == losses(whole));
    return result(whole);
  }

  int number = 0;
};

TEST_CASE_FIXTURE(Resumed,
                  "a resumed run gives the same bits, in each optimizer and across draws") {
  const std::string stages = R"(train=[{"type": "adam", "steps": 20, "final_lr": 1e-4},
      {"type": "lbfgs", "steps": 20, "history": 4}, {"type": "ssbroyden", "steps": 20},
      {"type": "lm", "steps": 25}])";
  check_pauses(heat, {stages, "sampling.adaptive=rad", "sampling.adaptive.every=6"},
               {9, 20, 33, 52, 65, 70, 85});
  check_pauses(heat, {stages, "engine=torch", "precision=float32", "auto=false"}, {30, 44});
}

TEST_CASE_FIXTURE(Resumed, "a resumed run gives the same bits while its network grows") {
  // Observations that contradict each other keep the loss up, so progress stalls early.
  write("u.csv", "x,u\n1,0\n1,1\n");
  const Names settings{"network=null", "train=null", "data.file=u.csv"};
  run(wave, "first", settings, {"--set", "stop.steps=0"});
  check_pauses(wave, settings, {45, 165, 200});
  const auto size = [&](const char* out) {
    const Checkpoint checkpoint = load_checkpoint(folder / out / "model.h5");
    return checkpoint.arrays.at("task.open.current.parameters").values.size();
  };
  CHECK(size("whole1") > size("first"));
}

TEST_CASE_FIXTURE(Resumed, "a resumed run gives the same bits across windows of time") {
  const std::string swing = R"j({"domain": {"t": [0, 300]},
    "equation": {"type": "formula", "fields": "u", "residuals": "u_tt + u + 0.1*u^3 = 0.1*sin(t/3)"},
    "conditions": [{"type": "initial", "values": {"u": 1}, "rates": {"u": 0}}],
    "network": {"hidden": [5, 5]}, "sampling": {"points": 100}, "stop": {"residual": 1e-3}})j";
  const Entry found = check_pauses(swing, {}, {55, 405, 700});
  CHECK(found["network"]["windows"].number() > 2);
}

TEST_CASE_FIXTURE(Project, "an interrupted run exits with 130, and resumes to the same bits") {
  const std::string redrawing = R"(train={"type": "adam", "steps": 1e9, "resample": 7})";
  for (const int signal : {SIGINT, SIGTERM}) {
    Process process(folder, command(wave, "", {redrawing}, resume));
    process.await("adam step");
    process.signal(signal);
    CHECK(process.wait().status == 130);
    CHECK(result("runs/m-1")["status"].text() == "interrupted");
  }
  const Names settings{redrawing, fmt::format("stop.steps={}", steps_of(result("runs/m-1")) + 10)};
  run(wave, "runs/m-1", settings, resume);
  run(wave, "whole", settings);
  CHECK(weights("runs/m-1") == weights("whole"));
}

TEST_CASE_FIXTURE(Project, "--resume says which setting, data file or plugin has changed") {
  write("u.csv", "x,u\n1,0.9\n");
  const Names settings{"data.file=u.csv", "stop.steps=2"};
  run(wave, "out", settings);
  const auto refusal = [&](const std::string& change) {
    const Exit exit = attempt(wave, "out", {"data.file=u.csv", change}, resume);
    CHECK(exit.status == 2);
    return exit.log;
  };
  CHECK(refusal("network.hidden=[4, 5]") == Contains("network.hidden was [4,4], and is now [4,5]"));
  CHECK(refusal("conditions.0.weight=2") == Contains("conditions[0].weight is new"));
  write("u.csv", "x,u\n1,0.8\n");
  CHECK(refusal("stop.steps=5") == Contains("the file of data.file has changed"));
  write("u.csv", "x,u\n1,0.9\n");

  // In a copy of the installation, the shipped plugins may be built again. No other plugin may.
  const std::filesystem::path plugins = folder / "lib/scvhost/plugins";
  create_directories(folder / "bin");
  create_directories(plugins);
  copy_file(scvhost_program, folder / "bin/scvhost");
  copy(SCV_BUILD_DIR "/lib/scvhost/plugins", plugins);
  const auto rebuild_and_resume = [&](const std::string& out) {
    for (const auto& library : std::filesystem::directory_iterator(plugins))
      std::ofstream(library.path(), std::ios::app) << "rebuilt";
    const Names moved{folder / "bin/scvhost", "run", "out/manifest.json", "--out", out, "--resume"};
    return Process(folder, moved).wait().log;
  };
  CHECK(rebuild_and_resume("out") == Contains("already finished"));
  rename(plugins / "equation_poisson.so", plugins / "mine.so");
  CHECK(rebuild_and_resume("own") == Contains("training on"));
  CHECK(rebuild_and_resume("own") == Contains("the equation plugin poisson has changed"));
}

TEST_CASE_FIXTURE(Project, "a run of the first release predicts the same, and resumes") {
  copy(SCV_SOURCE_DIR "/tests/cli/version_1", folder, std::filesystem::copy_options::recursive);
  for (const std::string name : {"layers", "windows"}) {
    INFO(name);
    const std::string points = bytes_of(folder / (name + ".csv"));
    const Column before = read_table({folder / (name + ".csv")}, {{"u"}}).columns[0];
    const Column now = predict(name, points, {"u"})[0];
    for (std::size_t n = 0; n < before.size(); ++n)
      CHECK(now.at(n) == doctest::Approx(before[n]).epsilon(1e-12));

    const Entry cut = result(name);
    const Exit exit = scvhost({"run", name + "/manifest.json", "--out", name, "--resume", "--set",
                               R"(stop={"steps": 400})"});
    REQUIRE_MESSAGE(exit.status == 0, exit.out, exit.log);
    CHECK(exit.log == Contains(fmt::format("at step {}", steps_of(cut)).c_str()));
    CHECK(error_of(result(name), "u") < 1e-3);
  }
}

TEST_CASE_FIXTURE(Project, "a finished run is never overwritten") {
  const Names settings{"stop.loss_change=1e-4"};
  run(wave, "out", settings);
  const auto files = [&](const std::string& out) {
    return Names{bytes_of(folder / out / "model.h5"), bytes_of(folder / out / "result.json")};
  };
  const Names before = files("out");
  const std::string kept = fmt::format("out/step-{}", steps_of(result("out")));

  const Exit again = attempt(wave, "out", settings);
  CHECK(again.status == 2);
  CHECK(again.log == Contains("already holds"));
  CHECK(attempt(wave, "out", settings, resume).log == Contains("already finished"));
  CHECK(files("out") == before);
  CHECK(steps_of(run(wave, "out", {}, resume)) == 60);
  CHECK(files(kept) == before);

  write("manifest.json", "the user's own");
  CHECK(attempt(wave, ".", {}, resume).status == 2);
  CHECK(bytes_of(folder / "manifest.json") == "the user's own");
}

}  // namespace
}  // namespace scvhost
