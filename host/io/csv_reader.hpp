#pragma once

#include <memory>

#include "host/io/selection.hpp"

namespace scvhost {

/// A file of text, or a sheet of a workbook as the text that it would be saved as.
struct Text {
  std::filesystem::path file;
  std::optional<std::string> sheet;  ///< Its name
  std::shared_ptr<const std::string> of_sheet;

  Lines lines() const;
};

/// Delimited text as people save it.
std::unique_ptr<Rows> open_csv(const Text& text, const TableSource& source,
                               const TableRequest& request);

}  // namespace scvhost
