#pragma once

// PyTorch's .pt: a ZIP archive of a pickle and the storages of its tensors.

#include "host/io/array_writer.hpp"
#include "host/io/arrays.hpp"

namespace scvhost {

/// A tensor, or those in a dictionary, a list or a tuple. It loads them all, and runs no code.
Arrays pt_arrays(const std::filesystem::path& file);

/// A dictionary of tensors.
void write_pt(const std::filesystem::path& file, const NewArrays& contents);

}  // namespace scvhost
