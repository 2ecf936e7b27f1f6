// netCDF: the three classic formats, and netCDF-4 with its groups.

#include <netcdf.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <memory>
#include <ranges>
#include <utility>

#include "host/base/error.hpp"
#include "host/io/arrays.hpp"
#include "host/io/packing.hpp"

namespace scvhost {
namespace {

using NameBuffer = std::array<char, NC_MAX_NAME + 1>;

void check(int status) {
  if (status != NC_NOERR) throw InputError("cannot be read as netCDF: {}.", nc_strerror(status));
}

/// Calls an inquiry that gives a count and then that many identifiers.
template <typename Inquiry>
std::vector<int> identifiers(const Inquiry& inquiry) {
  int count = 0;
  check(inquiry(&count, nullptr));
  std::vector<int> found(count);
  check(inquiry(&count, found.data()));
  return found;
}

std::size_t bytes_of(int group, nc_type type) {
  std::size_t bytes = 0;
  check(nc_inq_type(group, type, nullptr, &bytes));
  return bytes;
}

bool is_numeric(nc_type type) { return type >= NC_BYTE && type <= NC_UINT64 && type != NC_CHAR; }
bool is_integer(nc_type type) { return type != NC_FLOAT && type != NC_DOUBLE; }

struct Variable {
  Variable(std::shared_ptr<const int> open_file, int in_group, int number)
      : file(std::move(open_file)), group(in_group), id(number) {
    NameBuffer buffer{};
    int rank = 0;
    check(nc_inq_var(group, id, buffer.data(), &type, &rank, nullptr, nullptr));
    name = buffer.data();
    dimensions.resize(rank);
    check(nc_inq_vardimid(group, id, dimensions.data()));
    for (const int dimension : dimensions) {
      check(nc_inq_dim(group, dimension, buffer.data(), &shape.emplace_back()));
      dimension_names.emplace_back(buffer.data());
    }
  }

  Packing packing() const;

  std::shared_ptr<const int> file;
  int group, id;
  std::string name;
  nc_type type = NC_NAT;
  std::vector<int> dimensions;
  Names dimension_names;
  ArrayShape shape;
};

Attribute attribute_of(int group, int variable, const std::string& name) {
  Attribute attribute;
  nc_type type = NC_NAT;
  std::size_t count = 0;
  if (nc_inq_att(group, variable, name.c_str(), &type, &count) != NC_NOERR) return attribute;
  if (type == NC_CHAR) {
    attribute.text.resize(count);
    check(nc_get_att_text(group, variable, name.c_str(), attribute.text.data()));
    std::erase(attribute.text, '\0');
  } else if (type == NC_STRING && count == 1) {
    char* text = nullptr;
    check(nc_get_att_string(group, variable, name.c_str(), &text));
    attribute.text = text == nullptr ? "" : text;
    nc_free_string(1, &text);
  } else if (is_numeric(type)) {
    attribute.numbers.resize(count);
    attribute.is_integer = is_integer(type);
    check(nc_get_att_double(group, variable, name.c_str(), attribute.numbers.data()));
  }
  return attribute;
}

Packing Variable::packing() const {
  const bool is_signed = type < NC_UBYTE || type == NC_INT64;
  const NumberType number{is_integer(type), is_signed, bytes_of(group, type)};
  return {[&](const std::string& key) { return attribute_of(group, id, key); }, number,
          default_fill(number)};
}

Array array_of(const std::string& name, const Variable& variable) {
  Array array{name, variable.shape};
  array.read = [=] {
    Column values(value_count(variable.shape));
    check(nc_get_var_double(variable.group, variable.id, values.data()));
    variable.packing().unpack(std::span(values));
    return values;
  };
  array.read_slab = [=](const Slab& slab, std::span<float> values) {
    const ArrayShape steps = each_of(slab, &IndexRange::step);
    check(nc_get_vars_float(variable.group, variable.id, each_of(slab, &IndexRange::start).data(),
                            each_of(slab, &IndexRange::count).data(),
                            std::vector<std::ptrdiff_t>(steps.begin(), steps.end()).data(),
                            values.data()));
    variable.packing().unpack(values);
  };
  array.seekable = true;
  array.attribute = [=](const std::string& key) {
    const auto own = text_of(attribute_of(variable.group, variable.id, key));
    return own ? own : text_of(attribute_of(*variable.file, NC_GLOBAL, key));
  };
  array.unit = [=] { return attribute_of(variable.group, variable.id, "units").text; };
  // The library makes up these names for plain HDF5, from the lengths alone.
  const auto is_made_up = [](const std::string& axis) { return axis.starts_with("phony_dim_"); };
  if (std::ranges::none_of(variable.dimension_names, is_made_up)) {
    array.dimensions = variable.dimension_names;
  }
  return array;
}

std::vector<Variable> variables_in(const std::shared_ptr<const int>& file, int group) {
  std::vector<Variable> variables;
  for (const int id : identifiers([&](int* n, int* ids) { return nc_inq_varids(group, n, ids); })) {
    variables.emplace_back(file, group, id);
  }
  return variables;
}

/// The library would read zeros from a virtual data set that lacks a source.
Array checked(Array array, const std::filesystem::path& path, const Variable& variable) {
  int storage = NC_CONTIGUOUS;
  check(nc_inq_var_chunking(variable.group, variable.id, &storage, nullptr));
  try {
    if (storage == NC_VIRTUAL || storage == NC_UNKNOWN_STORAGE) {  // 4.10 calls it the latter.
      require_virtual_sources(path, array.name);
    }
  } catch (const InputError& error) {
    return unreadable(array.name, error.what());
  }
  return array;
}

void add_arrays(Arrays& arrays, const std::filesystem::path& path,
                const std::shared_ptr<const int>& file, int group, const std::string& prefix) {
  for (const Variable& variable : variables_in(file, group)) {
    const std::string name = prefix + variable.name;
    arrays.push_back(is_numeric(variable.type) ? checked(array_of(name, variable), path, variable)
                                               : not_numbers(name, variable.shape));
  }
  for (const int id : identifiers([&](int* n, int* ids) { return nc_inq_grps(group, n, ids); })) {
    NameBuffer name{};
    check(nc_inq_grpname(id, name.data()));
    add_arrays(arrays, path, file, id, prefix + name.data() + "/");
  }
}

/// The library reads zeros past the end of a classic file, and does not tell where a variable
/// lies. That offset ends the variable's entry in the header, whose sizes are in the User's Guide
/// under "File Format Specifications".
void require_whole(const std::filesystem::path& path, const std::shared_ptr<const int>& file,
                   int format) {
  const std::size_t count_bytes = format == NC_FORMAT_CDF5 ? 8 : 4;
  const std::size_t offset_bytes = format == NC_FORMAT_CLASSIC ? 4 : 8;
  const std::size_t list_bytes = 4 + count_bytes;
  const auto padded = [](std::size_t bytes) { return (bytes + 3) / 4 * 4; };
  const auto name_bytes = [&](std::string_view name) { return count_bytes + padded(name.size()); };
  NameBuffer name{};
  const auto attribute_bytes = [&](int variable) {
    int count = 0;
    check(nc_inq_varnatts(*file, variable, &count));
    std::size_t bytes = list_bytes;
    for (int k = 0; k < count; ++k) {
      nc_type type = NC_NAT;
      std::size_t length = 0;
      check(nc_inq_attname(*file, variable, k, name.data()));
      check(nc_inq_att(*file, variable, name.data(), &type, &length));
      bytes += name_bytes(name.data()) + list_bytes + padded(length * bytes_of(*file, type));
    }
    return bytes;
  };

  int dimensions = 0;
  int unlimited = -1;
  check(nc_inq(*file, &dimensions, nullptr, nullptr, &unlimited));
  std::size_t at = 3 * list_bytes + attribute_bytes(NC_GLOBAL);
  for (int k = 0; k < dimensions; ++k) {
    check(nc_inq_dimname(*file, k, name.data()));
    at += name_bytes(name.data()) + count_bytes;
  }
  std::ifstream stream(path, std::ios::binary);
  double end = 0;
  double end_of_first_record = 0;
  double records = 0;
  std::vector<std::size_t> in_record;
  for (const Variable& variable : variables_in(file, *file)) {
    at += name_bytes(variable.name) + count_bytes * (1 + variable.shape.size()) +
          attribute_bytes(variable.id) + list_bytes;
    stream.seekg(static_cast<std::streamoff>(std::exchange(at, at + offset_bytes)));
    double offset = 0;
    for (std::size_t k = 0; k < offset_bytes; ++k) offset = 256 * offset + stream.get();
    const bool has_records = !variable.shape.empty() && variable.dimensions[0] == unlimited;
    const std::size_t bytes =
        std::ranges::fold_left(variable.shape | std::views::drop(+has_records),
                               bytes_of(*file, variable.type), std::multiplies());
    double& reach = has_records ? end_of_first_record : end;
    reach = std::max(reach, offset + static_cast<double>(bytes));
    if (has_records) {
      records = static_cast<double>(variable.shape[0]);
      in_record.push_back(bytes);
    }
  }
  for (const std::size_t bytes : in_record) {  // A variable alone in its records is not padded.
    end_of_first_record +=
        (records - 1) * static_cast<double>(in_record.size() == 1 ? bytes : padded(bytes));
  }
  end = std::max({end, records > 0 ? end_of_first_record : 0, static_cast<double>(at)});
  if (static_cast<double>(file_size(path)) < end) {
    throw InputError("the file is cut short: it has {} bytes of {:.0f}.", file_size(path), end);
  }
}

}  // namespace

Arrays netcdf_arrays(const std::filesystem::path& file) {
  int id = 0;
  // The library would take a relative name such as "http://a.nc" for an address.
  check(nc_open(canonical(file).c_str(), NC_NOWRITE, &id));
  const std::shared_ptr<const int> opened(new int(id), [](const int* done) {
    nc_close(*done);
    delete done;
  });
  int format = 0;
  check(nc_inq_format(id, &format));
  if (format != NC_FORMAT_NETCDF4 && format != NC_FORMAT_NETCDF4_CLASSIC) {
    require_whole(file, opened, format);
  }
  Arrays arrays;
  add_arrays(arrays, file, opened, id, "");
  return arrays;
}

}  // namespace scvhost
