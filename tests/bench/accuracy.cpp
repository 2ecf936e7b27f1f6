// The fourteen problems of the SCV-PINN paper, each as a whole process, against its required error
// and its budget of time.
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "host/base/names.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/bench/timing.hpp"

namespace scvhost::bench {
namespace {

namespace fs = std::filesystem;

struct Target {
  std::string name;
  Names scored;  ///< The worst of these counts
  double paper, required, goal;
  double budget;  ///< Seconds, where a float64 matrix product runs at 100 GFLOP/s
};

const std::vector<Target> targets = {
    {"burgers", {"u"}, 6.73e-5, 2e-6, 8e-9, 60},
    {"allen_cahn", {"u"}, 4.39e-4, 4e-5, 4e-7, 60},
    {"kdv", {"u"}, 5.54e-4, 2e-6, 1e-7, 60},
    {"schrodinger", {"modulus"}, 8.45e-5, 8e-5, 1e-5, 300},
    {"helmholtz", {"u"}, 2.17e-4, 2e-6, 1e-9, 60},
    {"helmholtz_hole", {"u"}, 1.17e-4, 1e-6, 1e-8, 60},
    {"poisson_nonlinear", {"phi"}, 4.45e-7, 2e-7, 1e-9, 60},
    {"poisson_l_shape", {"u"}, 1.26e-2, 1e-3, 5e-5, 60},
    {"kovasznay", {"u"}, 8.2e-6, 2e-7, 1e-8, 60},
    {"cavity", {"u"}, 2.64e-3, 1e-3, 3e-4, 60},
    {"beltrami", {"u"}, 4.07e-5, 2e-5, 2e-6, 300},
    {"lorenz_inverse", {"lambda1", "lambda2", "lambda3"}, 4e-4, 1e-6, 1e-9, 60},
    {"burgers_inverse", {"lambda1", "lambda2"}, 1e-3, 2e-5, 1e-7, 60},
    {"navier_stokes_inverse", {"lambda1", "lambda2"}, 7e-3, 5e-3, 1e-3, 300},
};

struct Options {
  Names names;
  std::vector<int> seeds = {0, 1, 2};
  fs::path out = fs::path(SCV_BUILD_DIR) / "accuracy";
  bool resume = false, for_goal = false;
  double budgets = 5;
};

/// Runs scvhost, with its output in `log`.
void run_program(Names words, const fs::path& log) {
  words.insert(words.begin(), SCV_BUILD_DIR "/bin/scvhost");
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0644);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  int status = 0;
  const bool ran = posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environ) == 0 &&
                   waitpid(child, &status, 0) == child;
  posix_spawn_file_actions_destroy(&actions);
  if (!ran || !WIFEXITED(status) || WEXITSTATUS(status) > 1)
    throw std::runtime_error("a run failed; see " + log.string());
}

struct Measurement {
  double error, seconds;
  bool is_trusted;
};

/// The host's own network, points and stage, with no reason to stop but `seconds` or a stall.
Names settings_for_goal(double seconds) {
  return {"network.hidden=auto", "sampling.points=auto", R"(train=["lm"])", "windows=auto",
          fmt::format(R"(stop={{"seconds": {:.0f}, "residual": 0}})", seconds)};
}

Measurement measure(const Target& target, int seed, const Names& settings, const Options& options) {
  const fs::path folder =
      options.out / fmt::format("{}-{}{}", target.name, seed, options.for_goal ? "-goal" : "");
  const fs::path timing = folder / "wall_seconds.txt";
  if (!options.resume || !exists(timing)) {
    if (exists(folder / "model.h5")) remove_all(folder);
    create_directories(folder);
    Names words{"run",   fmt::format("{}/manifests/{}.json", SCV_SOURCE_DIR, target.name),
                "--out", folder.string(),
                "--set", fmt::format("seed={}", seed)};
    for (const std::string& setting : settings) words.insert(words.end(), {"--set", setting});
    const double seconds = seconds_of([&] { run_program(words, folder / "log.txt"); });
    std::ofstream(timing) << seconds;
  }
  const auto result = nlohmann::json::parse(std::ifstream(folder / "result.json"));
  Measurement found{0, 0, result.at("status") == "ok"};
  std::ifstream(timing) >> found.seconds;
  for (const std::string& name : target.scored) {
    found.error =
        std::max(found.error, result.at("errors").at(name).at("relative_l2").get<double>());
  }
  return found;
}

void run_accuracy(const Options& options) {
  const double rate = product_rate(Precision::float64);
  fmt::print(
      "A float64 product runs at {:.0f} GFLOP/s, which scales the budgets. Errors are medians over "
      "{} seeds.\n\n",
      rate, options.seeds.size());
  constexpr std::string_view row = "{:<22} {:>8} {:>8} {:>8} {:>8} {:>9} {:>7}  {}\n";
  fmt::print(row, "problem", "paper", options.for_goal ? "goal" : "required", "error", "worst",
             "slowest s", "budget", "");
  for (const Target& target : targets) {
    if (!options.names.empty() && !position_of(target.name, options.names)) continue;
    const double wanted = options.for_goal ? target.goal : target.required;
    const double budget = target.budget * 100 / rate * (options.for_goal ? options.budgets : 1);
    // Starting, the verdict and the report count too.
    const Names settings = options.for_goal ? settings_for_goal(0.95 * budget) : Names();
    std::vector<Measurement> runs;
    runs.reserve(options.seeds.size());
    for (const int seed : options.seeds) runs.push_back(measure(target, seed, settings, options));
    std::ranges::sort(runs, {}, &Measurement::error);
    const double error = runs[runs.size() / 2].error;
    const double slowest = std::ranges::max(runs, {}, &Measurement::seconds).seconds;
    const auto brief = [](double value) { return fmt::format("{:.1e}", value); };
    fmt::print(
        row, target.name, brief(target.paper), brief(wanted), brief(error),
        brief(runs.back().error), fmt::format("{:.1f}", slowest), fmt::format("{:.0f}", budget),
        fmt::format("{}{}", error <= wanted && slowest <= budget ? "met" : "MISSED",
                    std::ranges::all_of(runs, &Measurement::is_trusted) ? "" : ", untrusted"));
    std::fflush(stdout);
  }
}

}  // namespace

void add_accuracy(CLI::App& app) {
  const auto options = std::make_shared<Options>();
  CLI::App* command = app.add_subcommand("accuracy", "The paper's fourteen problems");
  command->add_option("names", options->names, "Only these")
      ->check(CLI::IsMember(names_of(targets)));
  command->add_option("--seeds", options->seeds, "Such as 0,1,2")
      ->delimiter(',')
      ->allow_extra_args(false);
  command->add_option("--out", options->out, "The folder for the runs");
  command->add_flag("--resume", options->resume, "Keep the runs that are already there");
  CLI::Option* const goal =
      command->add_flag("--goal", options->for_goal, "Let the host grow the network, for the goal");
  command->add_option("--budgets", options->budgets, "The time for that")
      ->check(CLI::PositiveNumber)
      ->needs(goal)
      ->capture_default_str();
  command->callback([options] { run_accuracy(*options); });
}

}  // namespace scvhost::bench
