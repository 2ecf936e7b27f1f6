#include "host/cli/run.hpp"

#include <spdlog/spdlog.h>

#include <iostream>

#include "host/cli/fingerprint.hpp"
#include "host/cli/interruption.hpp"
#include "host/cli/progress_line.hpp"
#include "host/cli/run_folder.hpp"
#include "host/io/atomic_file.hpp"
#include "host/model/model_file.hpp"
#include "host/ranks/ranks.hpp"
#include "host/report/comparison.hpp"
#include "host/train/training.hpp"

namespace scvhost {
namespace {

RunResult result_of(Subject& subject, StopReason reason) {
  const Alone alone;
  const Progress& progress = subject.training().progress();
  RunResult result{.stop_reason = std::string(name_of(reason)),
                   .seconds = progress.seconds(),
                   .engine = subject.engine().backend == Backend::simd ? "simd" : "torch",
                   .device = subject.engine().device};
  for (const auto& [method, steps, evaluations, seconds] : progress.stages)
    result.stages.push_back({std::string(name_of(method)), steps, evaluations, seconds});
  subject.conclude(reason, result);
  result.status = result.doubts.empty() ? "ok" : "untrusted";
  if (reason == StopReason::interrupted) result.status = "interrupted";
  return result;
}

void resume_from(const Checkpoint& checkpoint, Subject& subject) {
  State state;
  for (const auto& [name, array] : checkpoint.arrays) {
    state[name] = to_tensor(array.values)
                      .view(std::vector<std::int64_t>(array.shape.begin(), array.shape.end()))
                      .to(at::Device(subject.engine().device));
  }
  subject.training().load(state);
}

/// A picture that fails costs a warning, and nothing else.
void attempt(const char* file, const std::function<void()>& write) {
  try {
    write();
  } catch (const std::exception& error) {
    spdlog::warn("warning: this run has no {}: {}", file, error.what());
  }
}

/// The manifest that repeats the run: it stops after the steps reached, whatever the clock says.
std::string repeating_manifest(const Entry& manifest, const Progress& progress,
                               const std::filesystem::path& folder) {
  const Entry copy = parse_manifest(manifest.manifest_text(folder), folder / "manifest.json");
  stop_as_reached(copy["stop"], progress);
  return copy.manifest_text(folder);
}

class Run {
 public:
  explicit Run(const RunArguments& arguments)
      : manifest_(read_manifest(arguments.manifest.file, arguments.manifest.settings)),
        subject_(read_subject(manifest_)),
        training_(subject_->training()),
        history_(*subject_),
        fingerprint_(fingerprint_of(manifest_, *subject_)),
        folder_((arguments.resume ? RunFolder::reopen : RunFolder::create)(
            arguments.out, arguments.manifest.stem())) {
    if (exists(folder_ / "model.h5")) {
      at_place(folder_.path().string(), [&] { load_checkpoint_of_folder(); });
    } else {
      text_of_first_rank("");
      if (arguments.resume) spdlog::info("{} has no checkpoint yet", folder_.path().string());
      history_.record(training_.progress(), *subject_);
    }
  }

  FinishedRun complete(double checkpoint_seconds) {
    if (is_finished(folder_.path())) {
      if (const auto reason = training_.reason_to_stop()) {
        spdlog::info("this run is already finished, and is left as it is");
        const RunResult result = result_of(*subject_, *reason);
        // It may have been killed between its results and its pictures.
        if (!exists(folder_ / "report.html")) write_pictures(result);
        return {result, folder_.path()};
      }
      const auto kept = folder_ / fmt::format("step-{}", training_.progress().steps());
      folder_.set_aside(kept, repeating_manifest(manifest_, training_.progress(), kept));
      spdlog::info("the finished run is kept in {}", kept.string());
    }
    catch_interruptions();
    save_checkpoint();
    spdlog::info("training on {}{}", subject_->engine().device,
                 team().size > 1 ? fmt::format(", with {} ranks", team().size) : "");

    const StopReason reason = train(checkpoint_seconds);
    const RunResult result = result_of(*subject_, reason);
    try {
      write_results(result);
    } catch (const InputError& error) {
      spdlog::warn("warning: {} The results go to another folder.", error.what());
      folder_.move_to_temporary();
      write_results(result);
    }
    write_pictures(result);
    return {result, folder_.path()};
  }

 private:
  void load_checkpoint_of_folder() {
    const Checkpoint checkpoint = load_checkpoint(folder_ / "model.h5");
    refuse_changes(checkpoint.fingerprint, fingerprint_);
    text_of_first_rank(absolute(folder_ / "model.h5"));
    try {
      resume_from(checkpoint, *subject_);
      history_.load(checkpoint.arrays.at("history"));
    } catch (const std::exception& error) {
      throw InputError("this version of scvhost cannot continue from its checkpoint: {}",
                       error.what());
    }
    spdlog::info("resuming {} at step {}", folder_.path().string(), training_.progress().steps());
  }

  /// The model goes first: a folder that holds anything then holds a checkpoint.
  void save_checkpoint(const std::string& status = unfinished) {
    const Alone alone;
    Checkpoint checkpoint{{fingerprint_, status}};
    for (const auto& [name, tensor] : training_.save())
      checkpoint.arrays[name] = {{tensor.sizes().begin(), tensor.sizes().end()}, to_vector(tensor)};
    checkpoint.arrays["history"] = history_.save();
    folder_.restore();
    subject_->save(folder_ / "model.h5", checkpoint);
    replace_text(folder_ / "manifest.json", manifest_.manifest_text(folder_.path()));
    history_.write(folder_ / "history.csv");
  }

  StopReason train(double checkpoint_seconds) {
    ProgressLine line;
    double saved = training_.progress().seconds();
    return training_.run([&](bool reviewed) {
      if (reviewed) history_.record(training_.progress(), *subject_);
      line.update(training_.progress(), history_);
      if (training_.progress().seconds() >= saved + checkpoint_seconds) {
        saved = training_.progress().seconds();
        try {
          save_checkpoint();
        } catch (const InputError& error) {
          spdlog::warn("warning: {} Training goes on without this checkpoint.", error.what());
        }
      }
      return !is_interrupted();
    });
  }

  /// result.json goes last, since it marks the run as finished.
  void write_results(const RunResult& result) {
    save_checkpoint(result.status);
    if (exit_status(result) != interrupted) {
      replace_text(folder_ / "manifest.json",
                   repeating_manifest(manifest_, training_.progress(), folder_.path()));
    }
    replace_text(folder_ / "result.json", to_json(result));
  }

  void write_pictures(const RunResult& result) {
    attempt("solution.vtk", [&] { subject_->write_vtk(folder_.path()); });
    attempt("report.html", [&] {
      RunReport report{.heading = heading_of(manifest_),
                       .understood = subject_->understood(),
                       .result = result,
                       .history_names = history_.names,
                       .history = history_.columns};
      subject_->add_pictures(report);
      replace_text(folder_ / "report.html", run_page(report));
    });
  }

  Entry manifest_;
  std::unique_ptr<Subject> subject_;
  Training& training_;
  History history_;
  std::string fingerprint_;
  RunFolder folder_;
};

/// What the other ranks do while rank 0 holds the Run. It names the checkpoint, if there is one.
void train_along(const ManifestArguments& arguments) {
  const Entry manifest = read_manifest(arguments.file, arguments.settings);
  const auto subject = read_subject(manifest);
  const std::string checkpoint = text_of_first_rank("");
  if (!checkpoint.empty()) resume_from(load_checkpoint(checkpoint), *subject);
  catch_interruptions();
  subject->training().run([](bool /*reviewed*/) { return true; });
}

}  // namespace

FinishedRun run_manifest(const RunArguments& arguments) {
  return Run(arguments).complete(arguments.checkpoint_seconds);
}

ExitStatus exit_status(const RunResult& result) {
  if (result.status == "interrupted") return interrupted;
  return result.status == "ok" ? done : untrusted;
}

Heading heading_of(const Entry& manifest) {
  // The place of the whole manifest is its file.
  return {manifest["name"] ? manifest["name"].text()
                           : std::filesystem::path(manifest.place()).stem().string(),
          manifest["description"] ? manifest["description"].text() : ""};
}

ExitStatus run_command(const RunArguments& arguments) {
  if (team().rank > 0) {
    train_along(arguments.manifest);
    return done;
  }
  const auto [result, folder] = run_manifest(arguments);
  std::cout << summary(result) << "\nResults are in " << folder.string() << '\n';
  if (exit_status(result) == interrupted)
    std::cout << "To go on, give the same command with --resume.\n";
  return exit_status(result);
}

}  // namespace scvhost
