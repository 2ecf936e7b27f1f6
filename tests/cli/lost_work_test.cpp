// No command costs a run its results, or passes off values that mean nothing.
#include <chrono>
#include <cmath>
#include <csignal>
#include <thread>

#include "tests/cli/program.hpp"

namespace scvhost {
namespace {

using doctest::Approx;
using doctest::Contains;

TEST_CASE_FIXTURE(Project, "predict replaces nothing that a run read or wrote") {
  write("u.csv", "x,u\n1,0.9093\n");
  write("exact.csv", "x,u\n0.5,0.8415\n");
  write("points.csv", "x\n1\n");
  run(wave, "out", {"data.file=u.csv", R"(reference={"file": "exact.csv"})"});
  run(wave, "other", {"stop.steps=1"});
  create_symlink(folder / "out/history.csv", folder / "link.csv");
  write("exact.csv", "x,u\n0.5,0.84147\n");
  copy_file(folder / "out/model.h5", folder / "alone.h5");

  const auto refuses = [&](const char* model, const char* file) {
    INFO(std::string(file));
    const std::string before = bytes_of(folder / file);
    REQUIRE(!before.empty());
    const Exit exit = scvhost({"predict", model, "points.csv", "--out", file});
    CHECK(exit.status == 2);
    CHECK(exit.log == Contains("would be overwritten"));
    CHECK(bytes_of(folder / file) == before);
  };
  for (const char* file : {"out/result.json", "out/model.h5", "out/manifest.json", "link.csv",
                           "out/report.html", "out/solution.vtk", "other/result.json", "m.json",
                           "u.csv", "out/../exact.csv", "points.csv", "alone.h5"})
    refuses("out", file);
  refuses("alone.h5", "u.csv");

  for (int again = 0; again < 2; ++again)
    CHECK(scvhost({"predict", "out", "points.csv", "--out", "out/mine.csv"}).status == 0);
}

TEST_CASE_FIXTURE(Project, "a sweep does not replace a table that is not its own") {
  write("sweep.csv", "x,u\n1,0.9093\n");
  const Exit exit = scvhost({"sweep", write("m.json", wave), "--vary", "seed=1,2", "--out", "."});
  CHECK(exit.status == 2);
  CHECK(bytes_of(folder / "sweep.csv") == "x,u\n1,0.9093\n");
}

TEST_CASE_FIXTURE(Project, "predict gives NaN outside the domain, unless it may extrapolate") {
  run(layered, "out", {"stop.steps=30"});
  const Column u = predict("out", "x\n0.5\n1.001\n1.01\n-3\n", {"u"})[0];
  CHECK(u[0] == Approx(0.125));
  CHECK(u[1] == Approx(1.001 / 4));  // From the network of the region that it is beside
  CHECK((std::isnan(u[2]) && std::isnan(u[3])));

  write("far.csv", "x\n1.01\n");
  REQUIRE(scvhost({"predict", "out", "far.csv", "--extrapolate", "--out", "u.csv"}).status == 0);
  CHECK(read_table({folder / "u.csv"}, {{"u"}}).columns[0][0] == Approx(1.01 / 4).epsilon(1e-4));

  const std::string hole =
      R"(geometry={"op": "subtract", "type": "ball", "center": [1, 1], "radius": 0.5})";
  run(wave, "plate", {"domain.y=[0, 2]", hole, "stop.steps=1"});
  const Column around = predict("plate", "x,y\n1,1\n1,1.499\n1,1.8\n", {"u"})[0];
  CHECK((std::isnan(around[0]) && std::isfinite(around[1]) && std::isfinite(around[2])));
}

TEST_CASE_FIXTURE(Project, "predict exits with 1 for a run that stopped short") {
  const std::string spring = R"({"domain": {"t": [0, 100]},
    "equation": {"type": "formula", "fields": "u", "residuals": "u_tt + u = 0"},
    "conditions": {"type": "initial", "values": {"u": 1}, "rates": {"u": 0}}})";
  run(spring, "cut", {"stop.steps=40"});
  copy_file(folder / "cut/model.h5", folder / "alone.h5");
  write("t.csv", "t\n1\n99\n");
  for (const char* model : {"cut", "alone.h5"}) {
    const Exit exit = scvhost({"predict", model, "t.csv", "--out", "u.csv"});
    CHECK(exit.status == 1);
    CHECK(exit.log == Contains("is untrusted"));
    const Column u = read_table({folder / "u.csv"}, {{"t"}, {"u"}}).columns[1];
    CHECK(u[0] == Approx(std::cos(1)).epsilon(1e-4));
    CHECK(std::isnan(u[1]));
  }

  Process killed(folder, command(wave, "killed", endless));
  killed.await("adam step");
  killed.signal(SIGKILL);
  killed.wait();
  const Exit exit = scvhost({"predict", "killed", write("x.csv", "x\n1\n")});
  CHECK(exit.status == 1);
  CHECK(exit.log == Contains("is unfinished"));
}

/// A run that takes a while to wind up, so that it is still there when a further signal comes.
const Names slow_steps{endless[0], "network.hidden=[60, 60]", "sampling.points=20000"};

TEST_CASE_FIXTURE(Project, "a burst of signals costs no results") {
  for (const int signal : {SIGTERM, SIGINT}) {
    const std::string out = std::to_string(signal);
    Process process(folder, command(wave, out, endless));
    process.await("adam step");
    for (int k = 0; k < 10; ++k) {
      process.signal(signal);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    CHECK(process.wait().status == 130);
    CHECK(result(out)["status"].text() == "interrupted");
  }
}

TEST_CASE_FIXTURE(Project, "only a second Ctrl-C ends a run at once") {
  for (const int signal : {SIGTERM, SIGINT}) {
    const std::string out = std::to_string(signal);
    Process process(folder, command(wave, out, slow_steps));
    process.await("training on");
    process.signal(signal);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    process.signal(SIGSTOP);  // So that it cannot finish meanwhile
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    process.signal(signal);
    process.signal(SIGCONT);
    CHECK(process.wait().status == 130);
    CHECK(exists(folder / out / "result.json") == (signal == SIGTERM));
  }
}

TEST_CASE_FIXTURE(Project, "a thread that has no work sleeps, and leaves its core to others") {
  const auto sleeps = [] {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return usage.ru_nvcsw;
  };
  const auto sleeps_with = [&](const std::string& out, const Names& environment) {
    Names words = environment;
    words.append_range(command(heat, out, {"threads=2", "network.hidden=[12, 12, 12]"}));
    const long before = sleeps();
    REQUIRE(Process(folder, words).wait().status <= 1);
    return sleeps() - before;
  };
  const long spinning = sleeps_with("spinning", {"KMP_BLOCKTIME=infinite"});
  CHECK(sleeps_with("usual", {}) > spinning + 60);  // Once in each step, at the least
}

}  // namespace
}  // namespace scvhost
