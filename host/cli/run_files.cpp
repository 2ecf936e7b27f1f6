#include "host/cli/run_files.hpp"

#include <algorithm>

#include "host/cli/fingerprint.hpp"
#include "host/cli/run_folder.hpp"
#include "host/model/model_file.hpp"

namespace scvhost {
namespace {

namespace fs = std::filesystem;

std::optional<Entry> as_manifest(const fs::path& file) try {
  return read_manifest(file);
} catch (const InputError&) {
  return std::nullopt;
}

bool is_model(const fs::path& file) try {
  return !load_provenance(file).fingerprint.empty();
} catch (const InputError&) {
  return false;
}

/// Whether any text in `entry` is a path from `folder` to `file`.
bool names(const Entry& entry, const fs::path& folder, const fs::path& file) {
  const auto is_named_in = [&](const Entry& part) { return names(part, folder, file); };
  if (entry.is_list()) return std::ranges::any_of(entry.items(), is_named_in);
  if (entry.is_object())
    return std::ranges::any_of(entry.keys(),
                               [&](const auto& key) { return is_named_in(entry[key]); });
  std::error_code ignored;
  return entry.is_text() && equivalent(folder / entry.text(), file, ignored);
}

/// By its bytes, which holds after a move; or by its name, which holds after an edit.
bool was_read(const fs::path& file, const fs::path& model_file) {
  if (has_file(load_provenance(model_file).fingerprint, file)) return true;
  const fs::path folder = absolute(model_file).parent_path();
  const std::optional<Entry> manifest = as_manifest(folder / "manifest.json");
  return manifest && names(*manifest, folder, file);
}

}  // namespace

std::string status_of_run(const fs::path& model_file) {
  if (std::string status = load_provenance(model_file).status; !status.empty()) return status;
  // The first release kept the status in the run folder only.
  const fs::path folder = model_file.parent_path();
  if (model_file.filename() != "model.h5" || !exists(folder / "history.csv")) return "ok";
  const std::optional<Entry> result = as_manifest(folder / "result.json");
  return result ? (*result)["status"].text() : unfinished;
}

void refuse_to_replace(const fs::path& file, const fs::path& model_file) {
  if (!is_regular_file(file)) return;
  const auto refuse = [&](std::string_view what) {
    throw PlacedError(
        file.string(),
        fmt::format("this is {}, and would be overwritten. Choose another name.", what));
  };
  if (equivalent(file, model_file) || was_read(file, model_file)) refuse("an input");
  if (is_result(canonical(file))) refuse("a result of a run");
  if (file.extension() == ".json" || as_manifest(file)) refuse("a manifest");
  if (is_model(file)) refuse("a model");
}

}  // namespace scvhost
