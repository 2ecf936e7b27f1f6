#include "host/io/csv_writer.hpp"

#include <charconv>
#include <iomanip>
#include <ostream>

#include "host/io/cells.hpp"

namespace scvhost {
namespace {

constexpr std::size_t flushed_bytes = std::size_t{1} << 16;
constexpr std::size_t longest_cell = sizeof("-1.2345678901234567e-308,");

}  // namespace

void write_csv_header(std::ostream& stream, const Names& names) {
  for (std::size_t k = 0; k < names.size(); ++k) {
    const bool like_formula =
        names[k].find_first_of("=+-@\t\r") == 0 && !parse_plain<double>(names[k]);
    const std::string name = like_formula ? "'" + names[k] : names[k];
    if (k > 0) stream << ',';
    if (name.find_first_of(",;\"\t\r\n #%") == std::string::npos) {
      stream << name;
    } else {
      stream << std::quoted(name, '"', '"');
    }
  }
  stream << '\n';
}

void write_csv_rows(std::ostream& stream, const Columns& columns) {
  std::string block(flushed_bytes + longest_cell * columns.size(), 0);
  const std::size_t rows = row_count(columns);
  for (std::size_t r = 0; r < rows && stream;) {
    char* end = block.data();
    for (; r < rows && end < block.data() + flushed_bytes; ++r) {
      for (const Column& column : columns) {
        end = std::to_chars(end, end + longest_cell, column[r]).ptr;
        *end++ = ',';
      }
      end[-1] = '\n';
    }
    stream.write(block.data(), end - block.data());
  }
}

}  // namespace scvhost
