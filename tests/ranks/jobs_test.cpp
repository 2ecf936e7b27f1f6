#include "tests/cli/program.hpp"

namespace scvhost {
namespace {

using doctest::Contains;

std::size_t occurrences(const doctest::String& whole, std::string_view part) {
  const std::string_view text = whole.c_str();
  std::size_t count = 0;
  for (auto at = text.find(part); at != text.npos; at = text.find(part, at + 1)) ++count;
  return count;
}

struct Job : Project {
  /// One rank for each command. They exchange through shared memory only.
  Exit launch(const std::vector<Names>& commands) const {
    Names words{"OMPI_MCA_pml=ob1",
                "OMPI_MCA_btl=self,sm",
                "OMPI_MCA_mpi_yield_when_idle=1",
                SCV_MPIRUN,
                "--allow-run-as-root",
                "--oversubscribe",
                "--bind-to",
                "none",
                "--timeout",
                "120"};
    for (const Names& command : commands) {
      words.insert(words.end(), {"-n", "1"});
      words.insert(words.end(), command.begin(), command.end());
      words.emplace_back(":");
    }
    words.pop_back();
    return Process(folder, words).wait();
  }

  void check_same_weights(const std::string& one, const std::string& other) const {
    const Column expected = weights(one).at(0);
    const Column found = weights(other).at(0);
    REQUIRE(found.size() == expected.size());
    double largest = 0;
    for (std::size_t k = 0; k < found.size(); ++k)
      largest = std::max(largest, std::abs(found[k] - expected[k]));
    CHECK(largest < 1e-7);
  }
};

TEST_CASE_FIXTURE(Job, "two ranks match one on loss, gradient and a Levenberg-Marquardt step") {
  const Names inner{SCV_BUILD_DIR "/bin/test_ranks", "--no-skip", "--test-case=on two ranks"};
  const Exit exit = launch({inner, inner});
  CHECK_MESSAGE(exit.status == 0, exit.out, exit.log);
  CHECK(occurrences(exit.out, " 1 passed") == 2);
}

TEST_CASE_FIXTURE(Job,
                  "an operator on three ranks matches one, though one has no share of a batch") {
  const Names settings{R"(train=[{"type": "adam", "epochs": 1, "batch": 2}])", "precision=float64"};
  const Exit exit = launch({3, command(darcy, "many", settings)});
  REQUIRE_MESSAGE(exit.status <= 1, exit.log);

  CHECK(error_of(run(darcy, "one", settings), "test") ==
        doctest::Approx(error_of(result("many"), "test")));
  check_same_weights("one", "many");
}

TEST_CASE_FIXTURE(Job, "a run on two ranks, resumed on three, matches a run on one") {
  Names settings{R"(train=[{"type": "adam", "steps": 6, "resample": 4},
      {"type": "lbfgs", "steps": 3}, {"type": "ssbroyden", "steps": 3}, {"type": "lm", "steps": 3}])",
                 "sampling.adaptive=rad"};
  const Entry alone = run(heat, "one", settings);

  const Names to_the_end = command(heat, "many", settings, resume);
  settings.emplace_back("stop.steps=8");
  const Exit paused = launch({2, command(heat, "many", settings, every_step)});
  REQUIRE_MESSAGE(paused.status <= 1, paused.log);
  CHECK(occurrences(paused.log, "training on cpu, with 2 ranks") == 1);
  CHECK(occurrences(paused.out, "Results are in") == 1);

  const Exit resumed = launch({3, to_the_end});
  REQUIRE_MESSAGE(resumed.status <= 1, resumed.log);
  CHECK(occurrences(resumed.log, "at step 8") == 1);
  CHECK(steps_of(result("many")) == steps_of(alone));
  check_same_weights("one", "many");
  const auto last_loss = [&](const std::string& out) {
    return read_table({folder / out / "history.csv"}, {{"loss"}}).columns[0].back();
  };
  CHECK(last_loss("many") / last_loss("one") == doctest::Approx(1).epsilon(1e-6));
}

TEST_CASE_FIXTURE(Job, "two ranks keep in step where only one of them leaves a table") {
  // The grid gives each rank one half of the rod, and the solution ends at the table's upper end.
  write("k.csv", "u,k\n-5,1\n1,1\n");
  const Names settings{R"(tables.k={"file": "k.csv", "of": "u"})", "domain.x=[0, \"pi/4\"]",
                       "equation.conductivity=k(u)", "sampling.sampler=grid",
                       "sampling.adaptive=null"};
  const Exit exit = launch({2, command(wave, "out", settings)});
  REQUIRE_MESSAGE(exit.status == 0, exit.out, exit.log);
  CHECK(error_of(result("out"), "u") < 1e-5);
}

TEST_CASE_FIXTURE(Job, "all ranks stop by the clock of rank 0") {
  const Exit exit = launch({2, command(wave, "out", {endless[0], "stop.seconds=0.1"})});
  REQUIRE_MESSAGE(exit.status <= 1, exit.log);
  CHECK(result("out")["stop_reason"].text() == "seconds");
}

TEST_CASE_FIXTURE(Job, "a failing rank ends the job with its message") {
  const Exit exit =
      launch({command(wave, "out", {}), command(wave, "out", {"network.activation=nonsense"})});
  CHECK(exit.status == 2);
  CHECK(exit.log == Contains("rank 1: "));
  CHECK(exit.log == Contains("nonsense"));
}

TEST_CASE_FIXTURE(Job, "a sweep gives each run to one rank, and one table") {
  const Names sweep{scvhost_program, "sweep", write("m.json", wave), "--vary",
                    "seed=1,2,3",    "--set", "stop.steps=3",        "--set",
                    "device=cpu",    "--out"};
  Names shared = sweep;
  shared.emplace_back("many");
  const Exit exit = launch({2, shared});
  REQUIRE_MESSAGE(exit.status <= 1, exit.log);
  CHECK(occurrences(exit.out, "Results are in") == 1);
  CHECK(occurrences(exit.log, "training on") == 2);  // Rank 0's share

  Names alone = sweep;
  alone.emplace_back("one");
  REQUIRE(Process(folder, alone).wait().status == exit.status);
  std::size_t runs = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "one")) {
    if (!entry.is_directory()) continue;
    const std::string name = entry.path().filename();
    CHECK(weights("many/" + name) == weights("one/" + name));
    ++runs;
  }
  CHECK(runs == 3);
}

}  // namespace
}  // namespace scvhost
