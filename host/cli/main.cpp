#include <malloc.h>
#include <spdlog/cfg/env.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "host/cli/commands.hpp"
#include "host/cli/plugin_commands.hpp"
#include "host/ranks/ranks.hpp"

namespace scvhost {
namespace {

void add_manifest(CLI::App& command, ManifestArguments& arguments) {
  command.add_option("manifest", arguments.file, "The problem, as JSON")->required();
  command.add_option("--set", arguments.settings, "Change one setting: network.activation=cgelu")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

struct PluginArguments {
  std::string kind, name;
  Libraries more;
  PluginCheckArguments check;
};

void add_plugin_commands(CLI::App& app, PluginArguments& given, ExitStatus& status) {
  const auto with_libraries = [&](CLI::App* command) {
    command->add_option("--plugins", given.more, "A library or folder to load as well")
        ->allow_extra_args(false);
    return command;
  };
  with_libraries(app.add_subcommand("schema", "Print the JSON Schema of a manifest"))
      ->callback([&] { status = schema_command(given.more); });

  CLI::App* plugin = app.add_subcommand("plugin", "Work with plugins")->require_subcommand(1);
  with_libraries(plugin->add_subcommand("list", "List the plugins that are found"))->callback([&] {
    status = plugin_list_command(given.more);
  });

  CLI::App* command = with_libraries(plugin->add_subcommand("show", "Document a plugin"));
  command->add_option("name", given.name, "As `plugin list` gives it")->required();
  command->callback([&] { status = plugin_show_command(given.name, given.more); });

  command = plugin->add_subcommand("new", "Write a plugin project into ./NAME");
  command
      ->add_option("kind", given.kind,
                   "equation, condition, activation, sampler, function or dataset")
      ->required();
  command->add_option("name", given.name, "What manifests will call it")->required();
  command->callback([&] { status = plugin_new_command(given.kind, given.name); });

  TrialHints& hints = given.check.hints;
  command = plugin->add_subcommand("check", "Validate a library, in child processes");
  command->add_option("library", given.check.library, "The shared library")->required();
  command->add_option("--set", hints.settings, "Give an option")
      ->type_name("OPTION=VALUE")
      ->allow_extra_args(false);
  command->add_option("--domain", hints.domain, "The coordinates to try it on: r,t")
      ->delimiter(',')
      ->allow_extra_args(false);
  command->add_option("--fields", hints.fields, "The fields that a condition finds: u,p")
      ->delimiter(',')
      ->allow_extra_args(false);
  command->add_option("--seconds", given.check.seconds, "How long each plugin may take")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  command->callback([&] { status = plugin_check_command(given.check); });
}

int dispatch(int argc, char** argv) {
  CLI::App app("Solves differential equations with complex-valued neural networks.", "scvhost");
  app.set_version_flag("--version", SCV_VERSION);
  app.footer(
      "In a checkout, ./scv also takes test, lint, fuzz, bench, install, mpirun and bundle.");
  app.require_subcommand(1);
  ExitStatus status = done;

  RunArguments run;
  CLI::App* command = app.add_subcommand("run", "Train, and write a run folder");
  add_manifest(*command, run.manifest);
  command->add_option("--out", run.out, "The run folder; by default a new one under runs/");
  command->add_flag("--resume", run.resume, "Continue the run in that folder, or the latest one");
  command->add_option("--checkpoint-every", run.checkpoint_seconds, "Of training; by default 15")
      ->type_name("SECONDS")
      ->check(CLI::NonNegativeNumber);
  command->callback([&] {
    join_job();
    status = run_command(run);
  });

  ManifestArguments check;
  command = app.add_subcommand("check", "Show the problem as it is understood, without training");
  add_manifest(*command, check);
  command->callback([&] { status = check_command(check); });

  SweepArguments sweep;
  command = app.add_subcommand("sweep", "One run for each combination of settings, compared");
  add_manifest(*command, sweep.manifest);
  command->add_option("--vary", sweep.vary, "Values to try: network.hidden=[10,10],[20,20]")
      ->type_name("KEY=A,B,C")
      ->allow_extra_args(false);
  command->add_option("--out", sweep.out, "The sweep's folder; by default a new one under runs/");
  command->add_flag("--resume", sweep.resume, "Continue the unfinished sweep in that folder");
  command->callback([&] {
    join_job();
    status = sweep_command(sweep);
  });

  PredictArguments predict;
  command = app.add_subcommand("predict", "Evaluate a saved model");
  command->add_option("run", predict.run, "A run folder, or its model.h5")->required();
  command
      ->add_option("points", predict.points,
                   "A column for each coordinate; for an operator, its input fields")
      ->required();
  command->add_option("--out", predict.out, "Write to this file, not to standard output");
  command->add_option("--add", predict.added, "One more column: flux=-k*T_x")
      ->type_name("NAME=FORMULA")
      ->allow_extra_args(false);
  command->add_flag("--extrapolate", predict.extrapolate,
                    "Give numbers outside the domain too, in place of NaN");
  command->callback([&] { status = predict_command(predict); });

  GenerateArguments generate;
  command = app.add_subcommand("generate", "Write the manifest's data set, as HDF5");
  add_manifest(*command, generate.manifest);
  command->add_option("--out", generate.out, "The file, which must not exist yet")->required();
  command->callback([&] { status = generate_command(generate); });

  PluginArguments plugins;
  add_plugin_commands(app, plugins, status);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? done : bad_input;
  }
  leave_job();
  return status;
}

}  // namespace
}  // namespace scvhost

int main(int argc, char** argv) {
  // Each step frees and asks again for a few matrices. Keeping them spares the page faults.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  mallopt(M_TOP_PAD, 64 << 20);  // Or each other thread gives its heaps back
  // Neither a reader that goes away nor a limit on file size must cost a run its results.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    spdlog::set_default_logger(spdlog::stderr_logger_st("scvhost"));
    spdlog::set_pattern("%v");
    spdlog::cfg::load_env_levels();
    return scvhost::dispatch(argc, argv);
  } catch (const std::exception& error) {
    scvhost::report_failure(error.what(), scvhost::bad_input);
    return scvhost::bad_input;
  }
}
