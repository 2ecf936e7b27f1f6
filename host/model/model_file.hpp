#pragma once

#include <filesystem>

#include "host/model/model.hpp"

namespace scvhost {

/// docs/model-file.md has the format. Every released version must stay readable.
constexpr int model_format_version = 1;

/// The model of a run folder; any other path as it is.
std::filesystem::path model_file_of(const std::filesystem::path& run);

/// Replaces `file` in one step, or leaves it as it was.
void save_model(const std::filesystem::path& file, const Model& model,
                const Checkpoint& checkpoint);

/// A damaged or inconsistent file is an InputError. `functions` are the plugins' that it may call.
Model load_model(const std::filesystem::path& file, const Callables& functions = {});
Provenance load_provenance(const std::filesystem::path& file);
Checkpoint load_checkpoint(const std::filesystem::path& file);

/// The same for an operator, whose description this folder cannot read.
void save_operator(const std::filesystem::path& file, const std::string& description,
                   std::span<const double> parameters, const Checkpoint& checkpoint);

/// Calls `take` if the file holds an operator. Whatever that throws marks the file as damaged.
void load_operator(const std::filesystem::path& file,
                   const std::function<void(const std::string& description,
                                            std::vector<double> parameters)>& take);

}  // namespace scvhost
