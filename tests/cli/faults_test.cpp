// No finished work is lost. docs/limits.md states these guarantees.
#include <chrono>
#include <csignal>
#include <random>
#include <set>
#include <thread>

#include "tests/cli/program.hpp"

namespace scvhost {
namespace {

using doctest::Contains;

std::set<std::string> files_in(const std::filesystem::path& folder) {
  std::set<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(folder))
    names.insert(file.path().filename());
  return names;
}

TEST_CASE_FIXTURE(Project, "faults: SIGKILL at random moments, each followed by --resume") {
  const char* const asked = std::getenv("SCV_TEST_KILLS");
  const int kills = asked ? std::stoi(asked) : 8;
  const Names settings{
      R"(train=[{"type": "adam", "steps": 20, "resample": 7}, {"type": "lm", "steps": 20}])"};
  const Names options{"--resume", "--checkpoint-every", "0"};
  const auto start = std::chrono::steady_clock::now();
  run(wave, "whole", settings, options);
  const auto duration = std::chrono::steady_clock::now() - start;

  std::mt19937 random(1);
  for (int kill = 0; kill < kills; kill += 2) {
    const std::string out = std::to_string(kill);
    for (int k = 0; k < 2; ++k) {
      Process process(folder, command(wave, out, settings, options));
      std::this_thread::sleep_for(duration * std::uniform_real_distribution()(random));
      process.signal(SIGKILL);
      CHECK(process.wait().status != 2);
    }
    run(wave, out, settings, resume);
    CHECK(weights(out) == weights("whole"));
    CHECK(files_in(folder / out) == files_in(folder / "whole"));
  }
}

TEST_CASE_FIXTURE(Project, "faults: a second run is refused a folder that is in use") {
  Process first(folder, command(wave, "out", endless));
  first.await("training on");
  first.signal(SIGSTOP);
  for (const Names& options : {Names{}, Names{"--resume"}}) {
    const Exit second = attempt(wave, "out", endless, options);
    CHECK(second.status == 2);
    CHECK(second.log == Contains("another run is using this folder"));
  }
}

TEST_CASE_FIXTURE(Project,
                  "faults: with no room to write, training goes on and the checkpoint stays") {
  Process process(folder, command(wave, "out", endless, every_step));
  process.await("adam step");
  process.limit_file_size(1000);
  process.await("Training goes on without this checkpoint");
  CHECK(weights("out").size() == 1);
  process.limit_file_size(RLIM_INFINITY);
  process.signal(SIGINT);
  CHECK(process.wait().status == 130);
  CHECK(steps_of(result("out")) > 0);
}

TEST_CASE_FIXTURE(Project, "faults: a vanished folder is made again") {
  Process process(folder, command(wave, "out", endless));
  process.await("adam step");
  remove_all(folder / "out");
  process.signal(SIGINT);
  CHECK(process.wait().status == 130);
  CHECK(weights("out").size() == 1);
  CHECK(exists(folder / "out/manifest.json"));
}

TEST_CASE_FIXTURE(Project, "faults: results that their folder cannot take go to a temporary one") {
  Process process(folder, command(wave, "out", endless));
  process.await("adam step");
  remove_all(folder / "out");
  write("out", "a file in its place");
  process.signal(SIGINT);
  const Exit exit = process.wait();
  CHECK(exit.status == 130);
  const std::string rescued = rescue_folder(exit);
  const std::size_t steps = steps_of(result(rescued)) + 1;
  CHECK(steps_of(run(wave, rescued, {endless[0], fmt::format("stop.steps={}", steps)}, resume)) ==
        steps);

  const Exit refused = attempt(wave, "out/inner", {});
  CHECK(refused.status == 2);
  CHECK(refused.log == Contains("cannot make this folder"));
}

TEST_CASE_FIXTURE(Project, "faults: a residual that stops being finite is named, and rolled back") {
  // The data pull u below -50, where the root fails.
  write("u.csv", "x,u\n1,-1000\n");
  const Entry found = run(wave, "out",
                          {"equation.reaction=sqrt(u + 50)", "data.file=u.csv", "auto=false",
                           R"(train={"type": "adam", "steps": 400, "lr": 1})"});
  CHECK(found["status"].text() == "untrusted");
  CHECK(found["stop_reason"].text() == "not_finite");
  CHECK(doctest::String(found["doubts"].json().c_str()) ==
        Contains(R"(\"equation\" is not finite at x = )"));
  CHECK(predict("out", "x\n1\n", {"u"})[0][0] > -50);
}

TEST_CASE_FIXTURE(Project, "faults: a closed pipe costs no result, and ends a prediction") {
  const auto into_closed_pipe = [&](Names words) {
    words.insert(words.begin(),
                 {"bash", "-c", R"(exec 3> >(:); wait $!; exec "$@" >&3 2>&3)", "-"});
    return Process(folder, words).wait().status;
  };
  CHECK(into_closed_pipe(command(wave, "out", {})) <= 1);
  CHECK(steps_of(result("out")) == 60);
  CHECK(into_closed_pipe({scvhost_program, "predict", "out", write("x.csv", "x\n1\n")}) == 2);
}

}  // namespace
}  // namespace scvhost
