#pragma once

#include <filesystem>
#include <memory>

#include "host/engine/options.hpp"
#include "host/model/model.hpp"
#include "host/report/run_page.hpp"
#include "host/train/plan.hpp"

namespace scvhost {

class Registry;
class Training;

/// Names and their values.
using Facts = std::map<std::string, std::string>;

/// What a manifest trains: the solution of one problem, or an operator. The commands that take a
/// manifest know no more of it than this.
class Subject {
 public:
  virtual ~Subject() = default;

  virtual Training& training() = 0;
  virtual const EngineOptions& engine() const = 0;

  /// Plain text for people, and what `check` adds to it.
  virtual std::string understood() const = 0;
  virtual std::string checked() const { return ""; }

  virtual const Registry& registry() const = 0;
  /// Those in use, as record_of gives them.
  virtual Names plugins() const = 0;

  /// What else a checkpoint counts on, besides the manifest's settings and files.
  virtual Facts facts() const { return {}; }

  /// The history's columns from `loss` on, and their values at the latest review.
  virtual Names history_names() const = 0;
  virtual std::vector<double> history_row() const = 0;

  /// Writes the best model so far; after `conclude`, the one that the result describes.
  virtual void save(const std::filesystem::path& file, const Checkpoint& checkpoint) const = 0;

  /// Chooses the model, and adds what is found of it to `result`. Doubts make it untrusted.
  virtual void conclude(StopReason reason, RunResult& result) = 0;

  /// These two follow `conclude`.
  virtual void write_vtk(const std::filesystem::path& folder) const = 0;
  virtual void add_pictures(RunReport& report) const = 0;
};

std::unique_ptr<Subject> read_problem_subject(const Entry& manifest);
std::unique_ptr<Subject> read_operator_subject(const Entry& manifest);

/// Reads and checks everything, and trains nothing. Defaults are written into the manifest.
inline std::unique_ptr<Subject> read_subject(const Entry& manifest) {
  const bool is_operator = manifest["operator"].exists() || manifest["dataset"].exists();
  return (is_operator ? read_operator_subject : read_problem_subject)(manifest);
}

}  // namespace scvhost
