// Disks that really are full or read-only. Permissions would not stop root, and these do.
#include <csignal>

#include "tests/cli/program.hpp"

namespace scvhost {
namespace {

using doctest::Contains;

const std::string fill = "head -c 8M /dev/zero >>disk/filler 2>&-";
const std::string keep_filling = "while :; do " + fill + "; sleep 0.01; done";
const std::string protect = "until mount -o remount,ro disk; do :; done";  // Not with a file open

/// The folder disk/ is a small file system, in a mount namespace that ends with the test.
struct Disk : Project {
  Disk() { holder.await("ready"); }

  /// `words`, as a command that sees the disk.
  Names inside(Names words) const {
    words.insert(words.begin(), {"nsenter", "--target", std::to_string(holder.id()), "--user",
                                 "--mount", "--preserve-credentials", "--wd"});
    return words;
  }

  Exit finish(const Names& words) const { return Process(folder, inside(words)).wait(); }
  Exit shell(const std::string& script) const { return finish({"sh", "-c", script}); }

  bool is_there() const {
    const bool is_mounted = shell("mountpoint -q disk").status == 0;
    if (!is_mounted) MESSAGE("skipped: this system allows no private mount");
    return is_mounted;
  }

  /// Trains on the disk until `script` has made a checkpoint fail, and then interrupts.
  Exit train_through(const std::string& script, const std::string& temporary) const {
    Names words = command(wave, "disk/out", endless, every_step);
    words.insert(words.begin(), {"env", "TMPDIR=" + temporary});
    Process training(folder, inside(words));
    training.await("adam step");
    const Process fault(folder, inside({"sh", "-c", script}));
    training.await("Training goes on without this checkpoint");
    training.signal(SIGINT);
    return training.wait();
  }

  void check_resumes(const std::string& out, std::size_t steps) const {
    const Names settings{endless[0], fmt::format("stop.steps={}", steps)};
    if (!exists(folder / "whole")) run(wave, "whole", settings);
    CHECK(attempt(wave, out, settings, resume).log == Contains("resuming"));
    CHECK(weights(out) == weights("whole"));
  }

  Process holder{folder, {"sh", "-c", R"(mkdir disk; unshare -rm true || { echo ready >&2; exit; }
                                 exec unshare -rm sh -c 'mount -t tmpfs -o size=4M none disk
                                                         echo ready >&2; exec sleep 3600')"}};
};

}  // namespace

TEST_CASE_FIXTURE(Disk, "a disk that fills up or turns read-only in mid-run costs no step") {
  if (!is_there()) return;
  Exit exit{};
  SUBCASE("full") {
    exit = train_through(keep_filling, folder);
    CHECK(exit.log == Contains("No space left on device"));
  }
  SUBCASE("read-only") {
    exit = train_through(protect, folder);
    CHECK(exit.log == Contains("Read-only file system"));
  }
  REQUIRE_MESSAGE(exit.status == 130, exit.log);
  const std::string rescued = rescue_folder(exit);
  const std::size_t steps = steps_of(result(rescued)) + 1;
  check_resumes(rescued, steps);
  REQUIRE(shell("cp -r disk/out earlier").status == 0);
  check_resumes("earlier", steps);
}

TEST_CASE_FIXTURE(Disk, "with no room anywhere, the last checkpoint stays") {
  if (!is_there()) return;
  const Exit exit = train_through(keep_filling, folder / "disk");
  CHECK(exit.status == 2);
  CHECK(exit.log == Contains("No space left on device"));
  REQUIRE(shell("cp -r disk/out earlier").status == 0);
  CHECK(weights("earlier").size() == 1);
}

TEST_CASE_FIXTURE(Disk, "a full or read-only disk stops a run at once, and keeps an older file") {
  if (!is_there()) return;
  run(wave, "done");
  REQUIRE(shell("mkdir disk/empty; echo old >disk/u.csv").status == 0);
  for (const auto& [script, cause] :
       {std::pair(fill, "No space left on device"), {protect, "Read-only file system"}}) {
    shell(script);
    for (const char* out : {"disk/empty", "disk/empty/new"}) {
      const Exit exit = finish(command(wave, out, {}));
      CHECK(exit.status == 2);
      CHECK(exit.log == Contains(cause));
      CHECK(exit.log != Contains("training on"));
    }
    const Exit exit = finish(
        {scvhost_program, "predict", "done", write("x.csv", "x\n1\n"), "--out", "disk/u.csv"});
    CHECK(exit.status == 2);
    CHECK(exit.log == Contains(cause));
    CHECK(shell("cat disk/u.csv").out == "old\n");
  }
}

}  // namespace scvhost
