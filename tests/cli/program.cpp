#include "tests/cli/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "host/model/model_file.hpp"

namespace scvhost {

const std::string wave = R"j({"domain": {"x": [0, 2]},
  "equation": {"type": "poisson", "source": "4*sin(2*x)"},
  "conditions": [{"type": "dirichlet", "values": {"u": "sin(2*x)"}}],
  "reference": {"values": {"u": "sin(2*x)"}},
  "network": {"hidden": [4, 4]}, "sampling": {"points": 64},
  "train": [{"type": "lm", "steps": 60}]})j";

const std::string darcy = R"({"operator": {"type": "cono", "width": 4, "modes": 6},
  "dataset": {"type": "darcy", "samples": 60, "resolution": 13}})";

const std::string heat = R"j({"domain": {"x": [0, "2*pi"], "t": [0, 1]},
  "equation": {"type": "formula", "fields": ["u"], "residuals": ["u_t = u_xx"]},
  "conditions": [{"type": "initial", "values": {"u": "sin(x)"}},
                 {"type": "dirichlet", "values": {"u": 0}}],
  "reference": {"values": {"u": "exp(-t)*sin(x)"}},
  "network": {"hidden": [4, 4]}, "sampling": {"points": 200},
  "train": [{"type": "lm", "steps": 60}]})j";

const std::string layered = R"j({"domain": {"x": [-1, 1]}, "define": {"k": 1},
  "regions": [{"name": "right", "type": "box", "min": [0], "max": [1], "define": {"k": 4}}],
  "equation": {"type": "poisson", "conductivity": "k"},
  "conditions": [{"type": "dirichlet", "values": {"u": "x/k"}},
                 {"type": "interface", "on": "right", "continuous": ["u", "k*dn(u)"]}]})j";

Process::Process(const std::filesystem::path& folder, const Names& command)
    : out_(memfd_create("out", MFD_CLOEXEC)) {
  std::array<int, 2> ends{};
  REQUIRE(pipe2(ends.data(), O_CLOEXEC) == 0);
  errors_ = ends[0];
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_adddup2(&actions, out_, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  Names words = command;
  words.insert(words.begin(), {"env", "OMP_NUM_THREADS=1", "TMPDIR=" + folder.string()});
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  const int fault = posix_spawnp(&id_, "env", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  REQUIRE(fault == 0);
}

Process::~Process() {
  if (id_ > 0) {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  close(out_);
  close(errors_);
}

bool Process::read_log() {
  std::array<char, 4096> block{};
  const ssize_t count = read(errors_, block.data(), block.size());
  if (count > 0) log_.append(block.data(), count);
  return count > 0;
}

void Process::await(std::string_view text) {
  while (log_.find(text, awaited_) == std::string::npos) REQUIRE_MESSAGE(read_log(), log_);
  awaited_ = log_.find(text, awaited_) + text.size();
}

void Process::signal(int number) const { REQUIRE((id_ > 0 && kill(id_, number) == 0)); }

void Process::limit_file_size(rlim_t bytes) const {
  const rlimit limit{bytes, RLIM_INFINITY};
  REQUIRE((id_ > 0 && prlimit(id_, RLIMIT_FSIZE, &limit, nullptr) == 0));
}

Exit Process::wait() {
  while (read_log()) continue;
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  std::string out(lseek(out_, 0, SEEK_END), '\0');
  REQUIRE(pread(out_, out.data(), out.size(), 0) == std::ssize(out));
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out.c_str(),
          log_.c_str()};
}

Names with_settings(Names words, const Names& settings) {
  for (const std::string& setting : settings) words.insert(words.end(), {"--set", setting});
  return words;
}

Names Project::command(const std::string& manifest, const std::string& out, const Names& settings,
                       const Names& options) const {
  if (bytes_of(folder / "m.json") != manifest) write("m.json", manifest);
  Names words{scvhost_program, "run", "m.json", "--set", "threads=1", "--set", "device=cpu"};
  if (!out.empty()) words.insert(words.end(), {"--out", out});
  words = with_settings(std::move(words), settings);
  words.insert(words.end(), options.begin(), options.end());
  return words;
}

Exit Project::scvhost(Names arguments) const {
  arguments.insert(arguments.begin(), scvhost_program);
  return Process(folder, arguments).wait();
}

Exit Project::attempt(const std::string& manifest, const std::string& out, const Names& settings,
                      const Names& options) const {
  return Process(folder, command(manifest, out, settings, options)).wait();
}

Entry Project::run(const std::string& manifest, const std::string& out, const Names& settings,
                   const Names& options) const {
  const Exit exit = attempt(manifest, out, settings, options);
  REQUIRE_MESSAGE(exit.status <= 1, exit.log);
  CHECK(result(out)["status"].text() == (exit.status == 0 ? "ok" : "untrusted"));
  return result(out);
}

Columns Project::weights(const std::string& out) const {
  Columns windows;
  load_operator(folder / out / "model.h5", [&](const std::string&, Column parameters) {
    windows.push_back(std::move(parameters));
  });
  if (!windows.empty()) return windows;
  for (const Window& window : load_model(folder / out / "model.h5").windows)
    windows.push_back(window.parameters);
  return windows;
}

Columns Project::predict(const std::string& out, const std::string& points, const Names& columns,
                         const Names& added) const {
  Names arguments{"predict", out, write("points.csv", points)};
  for (const std::string& formula : added) arguments.insert(arguments.end(), {"--add", formula});
  const Exit exit = scvhost(arguments);
  REQUIRE_MESSAGE(exit.status == (result(out)["status"].text() == "ok" ? 0 : 1), exit.log);
  // As optional columns, which may hold NaN, after the first one.
  const std::string text = exit.out.c_str();
  const std::filesystem::path file = write("predicted.csv", text);
  const std::string first = text.substr(0, text.find(','));
  Columns found;
  for (const std::string& name : columns)
    found.push_back(
        read_table({file}, {{first}, name == first ? Names{} : Names{name}}).columns.back());
  return found;
}

std::string rescue_folder(const Exit& exit) {
  const std::string summary = exit.out.c_str();
  return summary.substr(summary.find("scvhost-run-"), sizeof("scvhost-run-XXXXX"));
}

double error_of(const Entry& result, std::string_view name) {
  return result["errors"][name]["relative_l2"].number();
}

std::size_t steps_of(const Entry& result) {
  double steps = 0;
  for (const Entry& stage : result["stages"].items()) steps += stage["steps"].number();
  return static_cast<std::size_t>(steps);
}

}  // namespace scvhost
