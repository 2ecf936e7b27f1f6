#pragma once

#include "host/io/csv_reader.hpp"

namespace scvhost {

/// The workbook's sheet that is named, or else the only visible one that has the columns.
Text chosen_sheet(const TableSource& source, const TableRequest& request);

}  // namespace scvhost
