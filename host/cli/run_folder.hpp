#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace scvhost {

/// Whether a run or a sweep wrote this file.
bool is_result(const std::filesystem::path& file);

/// A folder that one process at a time writes results into.
class RunFolder {
 public:
  /// Makes `path`, or a new folder under runs/ named after `stem`. Refuses one that holds a run.
  static RunFolder create(const std::optional<std::filesystem::path>& path,
                          const std::string& stem);

  /// `path`, or the latest folder under runs/ named after `stem`. Without a checkpoint in it, or
  /// without such a folder, this is `create`.
  static RunFolder reopen(const std::optional<std::filesystem::path>& path,
                          const std::string& stem);

  /// The same two for a sweep, whose sweep.json stands in for the checkpoint.
  static RunFolder of_sweep(const std::optional<std::filesystem::path>& path,
                            const std::string& stem, bool resume);

  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;
  ~RunFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

  /// Copies a finished run into a subfolder, with `manifest` for its manifest.json, and leaves an
  /// unfinished one here.
  void set_aside(const std::filesystem::path& subfolder, const std::string& manifest) const;

  /// Makes the folder again if it has vanished, unless another run has taken its name.
  void restore();

  /// Gives this folder up for a new one in the system's temporary folder.
  void move_to_temporary();

 private:
  RunFolder(std::filesystem::path path, bool may_hold_checkpoint,
            std::string checkpoint = "model.h5");
  void claim(bool may_hold_checkpoint);

  std::filesystem::path path_;
  std::string checkpoint_;
  int lock_ = -1;
};

}  // namespace scvhost
