#include "host/cli/history.hpp"

#include <algorithm>
#include <sstream>

#include "host/io/atomic_file.hpp"
#include "host/io/csv_writer.hpp"

namespace scvhost {

History::History(const Subject& subject) : names{"step", "seconds"} {
  std::ranges::copy(subject.history_names(), std::back_inserter(names));
  columns.resize(names.size());
}

void History::record(const Progress& progress, const Subject& subject) {
  std::vector row{static_cast<double>(progress.steps()), progress.seconds()};
  std::ranges::copy(subject.history_row(), std::back_inserter(row));
  for (std::size_t c = 0; c < row.size(); ++c) columns[c].push_back(row[c]);
}

void History::write(const std::filesystem::path& file) const {
  std::ostringstream text;
  write_csv_header(text, names);
  write_csv_rows(text, columns);
  replace_text(file, text.view());
}

SavedArray History::save() const {
  SavedArray array{{columns.size(), row_count(columns)}};
  for (const Column& column : columns)
    array.values.insert(array.values.end(), column.begin(), column.end());
  return array;
}

void History::load(const SavedArray& array) {
  const std::size_t rows = array.values.size() / columns.size();
  for (std::size_t c = 0; c < columns.size(); ++c)
    columns[c].assign(array.values.data() + c * rows, array.values.data() + (c + 1) * rows);
}

}  // namespace scvhost
