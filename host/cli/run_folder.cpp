#include "host/cli/run_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <utility>

#include "host/base/error.hpp"
#include "host/base/names.hpp"
#include "host/io/atomic_file.hpp"

namespace scvhost {
namespace {

namespace fs = std::filesystem;

const Names run_files = {"result.json", "model.h5",     "manifest.json",      "history.csv",
                         "report.html", "solution.vtk", "solution.vtk.series"};

fs::path numbered(const std::string& stem, int number) {
  return fs::path("runs") / fmt::format("{}-{}", stem, number);
}

/// The highest number among the folders of that stem; 0 if there are none.
int last_number(const std::string& stem) {
  int last = 0;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator("runs", ignored)) {
    const std::string name = entry.path().filename().string();
    int number = 0;
    std::from_chars(name.data() + name.rfind('-') + 1, name.data() + name.size(), number);
    if (entry.path() == numbered(stem, number)) last = std::max(last, number);
  }
  return last;
}

bool make_folder(const fs::path& path) {
  std::error_code fault;
  const bool is_new = fs::create_directories(path, fault);
  if (fault)
    throw PlacedError(path.string(), fmt::format("cannot make this folder: {}.", fault.message()));
  return is_new;
}

/// A process that is killed while it replaces a file leaves .PID.NAME behind.
void remove_half_written(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename().string();
    const std::size_t dot = name.find_first_not_of("0123456789", 1);
    if (name[0] == '.' && dot > 1 && dot != name.npos &&
        position_of(name.substr(dot + 1), run_files))
      fs::remove(entry.path(), ignored);
  }
}

fs::path next_folder(const std::string& stem) {
  int number = last_number(stem) + 1;
  while (!make_folder(numbered(stem, number))) ++number;
  return numbered(stem, number);
}

fs::path latest_folder(const std::string& stem) {
  return numbered(stem, std::max(last_number(stem), 1));
}

}  // namespace

bool is_result(const fs::path& file) {
  const fs::path folder = file.parent_path();
  if (folder.filename() == "frames" && file.extension() == ".vtk")
    return exists(folder.parent_path() / "model.h5");
  const std::string name = file.filename();
  if (name == "sweep.csv" || name == "sweep.json") return exists(folder / "sweep.json");
  return position_of(name, run_files) &&
         (exists(folder / "model.h5") || exists(folder / "sweep.json"));
}

RunFolder RunFolder::create(const std::optional<fs::path>& path, const std::string& stem) {
  return {path ? *path : next_folder(stem), false};
}

RunFolder RunFolder::reopen(const std::optional<fs::path>& path, const std::string& stem) {
  return {path ? *path : latest_folder(stem), true};
}

RunFolder RunFolder::of_sweep(const std::optional<fs::path>& path, const std::string& stem,
                              bool resume) {
  return {path ? *path : (resume ? latest_folder : next_folder)(stem + "-sweep"), resume,
          "sweep.json"};
}

RunFolder::RunFolder(fs::path path, bool may_hold_checkpoint, std::string checkpoint)
    : path_(std::move(path)), checkpoint_(std::move(checkpoint)) {
  claim(may_hold_checkpoint);
}

RunFolder::~RunFolder() { close(lock_); }

void RunFolder::claim(bool may_hold_checkpoint) {
  make_folder(path_);
  const int lock = open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  const auto refuse = [&](const std::string& cause) {
    close(lock);
    throw PlacedError(path_.string(), cause);
  };
  if (lock < 0 || access(path_.c_str(), W_OK) != 0)
    refuse(fmt::format("cannot write here: {}.", std::strerror(errno)));
  // Some network file systems have no locks, and that is no reason to refuse a run.
  if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    refuse("another run is using this folder.");
  const bool has_checkpoint = fs::exists(path_ / checkpoint_);
  for (const std::string& name : run_files) {
    if (!fs::exists(path_ / name) || (has_checkpoint && may_hold_checkpoint)) continue;
    refuse(fmt::format("this folder already holds {}. Choose another{}.", name,
                       has_checkpoint ? ", or add --resume to continue that run" : ""));
  }
  remove_half_written(path_);
  close(std::exchange(lock_, lock));
}

void RunFolder::set_aside(const fs::path& subfolder, const std::string& manifest) const {
  make_folder(subfolder);
  for (const std::string& name : run_files) {
    if (!fs::exists(path_ / name)) continue;
    replace_file(subfolder / name, [&](const fs::path& temporary) {
      fs::copy_file(path_ / name, temporary, fs::copy_options::overwrite_existing);
    });
  }
  if (fs::exists(path_ / "solution.vtk.series") && fs::exists(path_ / "frames")) {
    fs::copy(path_ / "frames", subfolder / "frames",
             fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  }
  replace_text(subfolder / "manifest.json", manifest);
  for (const char* name : {"result.json", "report.html", "solution.vtk"}) fs::remove(path_ / name);
}

void RunFolder::restore() {
  struct stat held{};
  struct stat named{};
  const bool is_in_place = fstat(lock_, &held) == 0 && stat(path_.c_str(), &named) == 0 &&
                           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
  if (!is_in_place) claim(false);
}

void RunFolder::move_to_temporary() {
  std::string pattern = fs::temp_directory_path() / "scvhost-run-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr)
    throw PlacedError(pattern, fmt::format("cannot make this folder: {}.", std::strerror(errno)));
  path_ = pattern;
  claim(false);
}

}  // namespace scvhost
