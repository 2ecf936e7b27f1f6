#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/cells.hpp"

namespace scvhost {

/// Reads the numbers of one file, and sees that they agree on a decimal mark. "1.250" and "1,250"
/// may both be a thousand and more, so they are believed only as far as the others bear them out.
class DecimalMark {
 public:
  using Place = std::function<std::string(std::size_t column)>;

  /// With a `given` mark, the other one separates thousands. `place` is that of the current cell.
  DecimalMark(std::optional<char> given, Delimiter delimiter, std::size_t columns, Place place);

  /// As parse_cell.
  std::optional<double> read(std::string_view cell, std::size_t column) {
    if (points_.is_decimal) {
      if (const auto value = parse_plain<double>(cell)) return value;
    }
    return read_with_care(cell, column);
  }

  /// After the last row: throws if the mark may have separated thousands.
  void refuse_doubt() const;

 private:
  struct Mark {
    std::string first;        ///< The place and text of the first number that has it
    bool is_decimal = false;  ///< One of them cannot be thousands.
  };

  struct Evidence {
    std::string doubtful;     ///< The place and text of the first number that may be thousands
    bool has_whole = false;   ///< Below 1000, with no mark
    bool has_padded = false;  ///< A doubtful one that ends in 0
  };

  std::optional<double> read_with_care(std::string_view cell, std::size_t column);
  bool is_in_doubt(const Evidence& column) const;

  std::optional<char> given_;
  Delimiter delimiter_;
  Place place_;
  Mark points_, commas_;
  std::vector<Evidence> columns_;
};

}  // namespace scvhost
