// netCDF, and the ways in which HDF5 stores a value elsewhere or not at all.
#include <cmath>

#include "host/io/arrays.hpp"
#include "tests/io/scratch.hpp"

namespace scvhost {
namespace {

using doctest::Contains;

const std::filesystem::path files = SCV_SOURCE_DIR "/tests/io/conventions";
const Names classic_files{"classic.nc", "offset64.nc", "cdf5.nc"};
const TableRequest x_u{{"x"}, {"u"}};

TableSource array_in(const std::filesystem::path& file, const std::string& name) {
  return {files / file, {{"u", name}}};
}

/// With -1 for a gap.
Column values_in(const std::filesystem::path& file, const std::string& name) {
  Column values = read_table(array_in(file, name), x_u).columns[1];
  for (double& value : values) value = std::isnan(value) ? -1 : value;
  return values;
}

TEST_CASE_FIXTURE(Scratch, "packed values are unpacked, and marked ones are gaps") {
  Names names = classic_files;
  names.insert(names.end(), {"netcdf4.nc", write("a.h5", bytes_of(files / "netcdf4.nc"))});
  for (const std::string& file : names) {
    CAPTURE(file);
    const Arrays arrays = arrays_in(files / file).value_or(Arrays{});
    for (const std::string name :
         {"packed", "default", "unwritten", "missing", "ranged", "bounded", "unsigned"}) {
      CAPTURE(name);
      CHECK(values_in(file, name) == Column{1.5, -1, 2.5});
      std::vector<float> part(2);
      arrays[find_name("array", name, names_of(arrays))].read_slab({{1, 2}}, part);
      CHECK(std::isnan(part[0]));
      CHECK(part[1] == 2.5);
    }
    CHECK(read_table(array_in(file, "packed"), x_u).units == Names{"km", "K"});
    CHECK(refusal(array_in(file, "wrong"), x_u) == Contains("scale_factor is \"a tenth\""));
    CHECK(refusal(array_in(file, "bare"), x_u) == Contains("bare"));
  }
}

TEST_CASE("netCDF's dimensions tell the axes of a square grid") {
  for (const char* file : {"classic.nc", "netcdf4.nc"}) {
    CHECK(read_table({.file = files / file, .rows = ":4"}, x_t_u).columns ==
          Columns{{1, 2, 3, 1}, {10, 10, 10, 20}, {11, 12, 13, 21}});
    CHECK(refusal({.file = files / file, .axes = {"x", "t"}}) == Contains("in another order"));
  }
}

TEST_CASE_FIXTURE(Scratch, "a classic file that is cut short is refused") {
  for (const std::string& name : classic_files) {
    const std::string bytes = bytes_of(files / name);
    CHECK(refusal({write(name, bytes.substr(0, bytes.size() - 1))}) == Contains("cut short"));
    for (std::size_t size = 0; size < bytes.size(); size += 37) {
      CHECK(refusal({write(name, bytes.substr(0, size))}) != "accepted");
    }
  }
}

TEST_CASE("links and virtual data sets are followed") {
  for (const char* name : {"alias/u", "outside/u", "virtual", "own"}) {
    CHECK(values_in("links.h5", name) == Column{4, 5, 6});
  }
  CHECK(values_in("links.h5", "gap") == Column{4, 5, -1});
}

TEST_CASE("values that are not there are not zeros") {
  const auto fault = [](const char* name) { return refusal(array_in("links.h5", name), x_u); };
  CHECK(fault("dangling") == Contains("a link to \"/nowhere\" in this file"));
  CHECK(fault("lost") == Contains("a link to \"/u\" in gone.h5"));
  CHECK(fault("blank") == Contains("no values were written"));
  CHECK(fault("no_file") == Contains("source file gone.h5 is missing"));
  CHECK(fault("nested") == Contains("source file gone.h5 is missing"));
  CHECK(fault("no_key") == Contains("source \"run/v\" cannot be opened"));
  CHECK(refusal(array_in("virtual.nc", "no_file"), x_u) == Contains("gone.h5 is missing"));
  CHECK(fault("partial") == Contains("only 2 of its 3 values"));
}

TEST_CASE("a data set in a newer layout matters only if it is used") {
  CHECK(values_in("newer.h5", "u") == Column{4, 5, 6});
  CHECK(refusal(array_in("newer.h5", "other"), x_u) == Contains("in a newer layout"));
}

}  // namespace
}  // namespace scvhost
