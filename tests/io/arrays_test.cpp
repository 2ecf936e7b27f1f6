#include <fmt/format.h>

#include "host/io/array_reader.hpp"
#include "tests/io/scratch.hpp"

namespace scvhost {
namespace {

using doctest::Contains;

const std::filesystem::path samples = SCV_SOURCE_DIR "/tests/io/arrays";
const Names grid_files{"stored.npz", "deflated.npz",      "grid.h5",
                       "v5.mat",     "v5_compressed.mat", "v73.mat"};
const Columns x_plus_t{{1, 1, 2, 2, 3, 3}, {10, 20, 10, 20, 10, 20}, {11, 21, 12, 22, 13, 23}};

TEST_CASE("every format gives the same grid") {
  for (const std::string& name : grid_files) {
    CAPTURE(name);
    CHECK(read_table({samples / name}, x_t_u).columns == x_plus_t);
    const Table complex =
        read_table({samples / name, {{"psi", "w"}}, "1::3"}, {{"t", "x"}, {"psi.re", "psi.im"}});
    CHECK(complex.columns == Columns{{20, 10}, {1, 3}, {21, 13}, {-42, -26}});
    CHECK(refusal({samples / name, {{"u", "usol"}}}) == Contains("w.re"));
  }
}

TEST_CASE("groups and structures are entered, and only numbers are read") {
  CHECK(read_table({samples / "grid.h5", {{"u", "/note/of"}}}, x_t_u).columns == x_plus_t);
  CHECK(read_table({samples / "v5_compressed.mat", {{"u", "note.of"}}}, x_t_u).columns == x_plus_t);
  for (const char* name : {"stored.npz", "deflated.npz", "v5.mat", "structured.npy"}) {
    CHECK(refusal({samples / name, {{"u", "note"}}}) == Contains("array note: it is not"));
  }
}

TEST_CASE("NPY columns go by name or by position") {
  const Table table = read_table({samples / "structured.npy"}, x_t_u);
  CHECK(table.columns == x_plus_t);
  CHECK(table.ignored == Names{"note"});
  const auto plain = samples / "plain.npy";
  CHECK(read_table({plain, {{"x", "0"}, {"t", "1"}, {"u", "2"}}}, x_t_u).columns == x_plus_t);
  CHECK(read_table({plain}, {{"x", "y", "t"}}).columns == x_plus_t);
  CHECK(refusal({plain}) == Contains("6 x 3, and the columns have no names"));
}

TEST_CASE_FIXTURE(Scratch, "a file cut short is refused, or has lost nothing that is used") {
  Names names = grid_files;
  names.emplace_back("structured.npy");
  for (const std::string& name : names) {
    const TableSource source{folder / name, {{"u", name.ends_with("npy") ? "u" : "w.im"}}};
    const std::string bytes = bytes_of(samples / name);
    const Columns whole = read_table({samples / name, source.columns}, x_t_u).columns;
    for (std::size_t size = 0; size < bytes.size(); size += 1 + bytes.size() / 400) {
      write(name, bytes.substr(0, size));
      CAPTURE(name);
      CAPTURE(size);
      if (refusal(source) == "accepted") CHECK(read_table(source, x_t_u).columns == whole);
    }
  }
}

TEST_CASE_FIXTURE(Scratch, "a damaged NPZ fails its checksum") {
  std::string bytes = bytes_of(samples / "stored.npz");
  bytes[bytes.find(" \n") + 2] ^= 1;
  CHECK(refusal({write("a.npz", bytes)}) == Contains("CRC"));
}

TEST_CASE_FIXTURE(Scratch, "a shape that the file does not hold is refused") {
  const auto declaring = [&](std::string_view shape) {
    const auto header = fmt::format("{{'descr':'<f8','fortran_order':False,'shape':{}}}", shape);
    const auto bytes = fmt::format("\x93NUMPY\1{:c}{:c}{:c}{}", 0, header.size(), 0, header);
    return refusal({write("a.npy", bytes)}, {{"x", "t"}});
  };
  CHECK(declaring("(9223372036854775808,2)") == Contains("past the limit"));
  CHECK(declaring("(90000000,2)") == Contains("cut short"));
  CHECK(declaring("(-1,2)") == Contains("not a valid NPY"));
}

/// Its values are 0, 1, 2, ...
Array counting(std::string name, const ArrayShape& shape) {
  Column values(value_count(shape));
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = k;
  return {std::move(name), shape, false, [=] { return values; }};
}

Columns columns_of(const Arrays& arrays, const TableSource& source = {},
                   const TableRequest& request = x_t_u) {
  const auto rows = open_arrays(arrays, source, request);
  Columns columns(rows->match().names.size());
  for (Column row(columns.size()); rows->next(row);) {
    for (std::size_t c = 0; c < row.size(); ++c) columns[c].push_back(row[c]);
  }
  return columns;
}

TEST_CASE("a square grid needs its axes named") {
  const Arrays arrays{counting("x", {2, 1}), counting("t", {1, 2}), counting("u", {2, 2})};
  CHECK_THROWS_WITH(columns_of(arrays), Contains("under \"axes\""));
  CHECK(columns_of(arrays, {.axes = {"t", "x"}}) ==
        Columns{{0, 1, 0, 1}, {0, 0, 1, 1}, {0, 1, 2, 3}});
  CHECK_THROWS_WITH(columns_of(arrays, {.axes = {"t"}}), Contains("1 named"));
  CHECK_THROWS_WITH(columns_of(arrays, {.axes = {"t", "t"}}), Contains("twice"));
  CHECK_THROWS_WITH(columns_of(arrays, {.axes = {"t", "y"}}), Contains("no coordinate \"y\""));
}

TEST_CASE("arrays of one shape are points, and a single value holds for all of them") {
  CHECK(columns_of({counting("x", {2}), counting("t", {2}), counting("u", {2, 1})}) ==
        Columns(3, {0, 1}));
  CHECK(columns_of({counting("x", {2, 2}), counting("t", {}), counting("u", {2, 2})}) ==
        Columns{{0, 1, 2, 3}, {0, 0, 0, 0}, {0, 1, 2, 3}});
}

TEST_CASE("coordinates alone span a grid if their lengths differ or the axes are named") {
  CHECK(columns_of({counting("x", {2}), counting("t", {3})}) ==
        Columns{{0, 0, 0, 1, 1, 1}, {0, 1, 2, 0, 1, 2}});
  CHECK(columns_of({counting("x", {2}), counting("t", {2})}, {.axes = {"x", "t"}}) ==
        Columns{{0, 0, 1, 1}, {0, 1, 0, 1}});
}

TEST_CASE("probes over time are read from parts of arrays") {
  const Arrays arrays{counting("X", {3, 2}), counting("t", {2}), counting("U", {3, 2, 2})};
  const TableRequest request{{"x", "y", "t"}, {"v"}};
  TableSource source{.columns = {{"x", "X[:,0]"}, {"y", "X[:, 1]"}, {"v", "U[:,1,:]"}}};
  CHECK(columns_of(arrays, source, request) ==
        Columns{{0, 0, 2, 2, 4, 4}, {1, 1, 3, 3, 5, 5}, {0, 1, 0, 1, 0, 1}, {2, 3, 6, 7, 10, 11}});
  for (const char* part : {"U[:,2,:]", "U[:,1]", "U[1:,1,:]", "U["}) {
    source.columns[2].second = part;
    CHECK_THROWS_WITH(columns_of(arrays, source, request), Contains("shape 3 x 2 x 2"));
  }
}

TEST_CASE("arrays that do not line up are refused with their shapes") {
  const Array x = counting("x", {3});
  const Array t = counting("t", {2});
  CHECK_THROWS_WITH(columns_of({x, t, counting("u", {3, 4})}),
                    "t fits no axis. The shapes are x (3), t (2) and u (3 x 4).");
  CHECK_THROWS_WITH(columns_of({x, t, counting("u", {3, 2, 5})}), Contains("axis of length 5"));
  CHECK_THROWS_WITH(columns_of({x, t, counting("u", {3, 2})}, {.axes = {"t", "x"}}),
                    Contains("x has 3 values, but axis 1 has 2"));
  CHECK_THROWS_WITH(columns_of({counting("x", {2, 3}), t, counting("u", {3, 2})}),
                    Contains("x does not fit"));
}

}  // namespace
}  // namespace scvhost
