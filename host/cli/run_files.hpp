// What `predict` must know of the run that a model came from.
#pragma once

#include <filesystem>
#include <string>

namespace scvhost {

/// That run's status, or "unfinished".
std::string status_of_run(const std::filesystem::path& model_file);

/// An InputError if `file` is a manifest, a model, something that the run read, or a result of any
/// run.
void refuse_to_replace(const std::filesystem::path& file, const std::filesystem::path& model_file);

}  // namespace scvhost
