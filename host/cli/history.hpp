#pragma once

#include <filesystem>

#include "host/cli/subject.hpp"

namespace scvhost {

/// One row for each review: step, seconds, loss, and whatever else the subject lists.
struct History {
  explicit History(const Subject& subject);

  void record(const Progress& progress, const Subject& subject);
  void write(const std::filesystem::path& file) const;

  /// For checkpoints, as [column][row].
  SavedArray save() const;
  void load(const SavedArray& array);

  Names names;
  Columns columns;
};

}  // namespace scvhost
