// Drives the real program, in a folder of its own.
#pragma once

#include <sys/resource.h>

#include "host/manifest/entry.hpp"
#include "tests/io/scratch.hpp"

namespace scvhost {

constexpr const char* scvhost_program = SCV_BUILD_DIR "/bin/scvhost";

struct Exit {
  int status;  ///< As a shell gives it: 128 plus the signal, if one ended the process
  doctest::String out, log;
};

class Process {
 public:
  Process(const std::filesystem::path& folder, const Names& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }

  /// Reads standard error until it holds `text` once more.
  void await(std::string_view text);
  void signal(int number) const;
  void limit_file_size(rlim_t bytes) const;
  Exit wait();

 private:
  bool read_log();

  pid_t id_ = 0;
  int out_, errors_;
  std::string log_;
  std::size_t awaited_ = 0;
};

/// u = sin(2x), which a tiny network learns within a few steps.
extern const std::string wave;

/// u = exp(-t) sin(x).
extern const std::string heat;

/// Two conductivities k, which meet at x = 0. Its solution is u = x/k.
extern const std::string layered;

/// An operator on 60 samples of 13 x 13 points.
extern const std::string darcy;

inline const Names endless{R"(train={"type": "adam", "steps": 1e9})"};
inline const Names resume{"--resume"}, every_step{"--checkpoint-every", "0"};

/// `words`, and then each of `settings` after a --set.
Names with_settings(Names words, const Names& settings);

struct Project : Scratch {
  /// Generated data sets are cached in the folder too.
  Project() { setenv("XDG_CACHE_HOME", (folder / "cache").c_str(), 1); }

  /// The command that trains `manifest`, given as text, on one thread into the folder `out`.
  Names command(const std::string& manifest, const std::string& out, const Names& settings,
                const Names& options = {}) const;

  Exit scvhost(Names arguments) const;
  Exit attempt(const std::string& manifest, const std::string& out, const Names& settings,
               const Names& options = {}) const;

  /// Requires that the run ends, trusted or not. Returns its result.json.
  Entry run(const std::string& manifest, const std::string& out, const Names& settings = {},
            const Names& options = {}) const;

  Entry result(const std::string& out) const { return read_manifest(folder / out / "result.json"); }

  /// The parameters of each window of a run's model, or of its operator.
  Columns weights(const std::string& out) const;

  /// The named columns of what `predict` prints for a CSV text.
  Columns predict(const std::string& out, const std::string& points, const Names& columns,
                  const Names& added = {}) const;
};

/// The folder that took the results when their own could not.
std::string rescue_folder(const Exit& exit);

double error_of(const Entry& result, std::string_view name);
std::size_t steps_of(const Entry& result);

}  // namespace scvhost
