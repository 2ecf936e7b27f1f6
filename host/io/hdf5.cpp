#include <fcntl.h>
#include <hdf5.h>
#include <liblzf/lzf.h>
#include <unistd.h>

#include <highfive/H5DataSet.hpp>
#include <highfive/H5File.hpp>
#include <highfive/H5Utility.hpp>

#include "host/base/error.hpp"
#include "host/base/names.hpp"
#include "host/io/array_writer.hpp"
#include "host/io/arrays.hpp"

namespace scvhost {
namespace {

using HighFive::DataSet;
using HighFive::DataTypeClass;

/// Turns HDF5's printed error stack into an InputError.
template <typename Work>
auto quietly(const Work& work) {
  const HighFive::SilenceHDF5 silence;
  try {
    return work();
  } catch (const HighFive::Exception& error) {
    throw InputError("cannot be read as HDF5: {}", error.what());
  }
}

/// Undoes h5py's filter, whose third parameter is the size of a chunk. Zero means failure.
std::size_t inflate_lzf(unsigned flags, std::size_t count, const unsigned* parameters,
                        std::size_t bytes, std::size_t* capacity, void** buffer) {
  if ((flags & H5Z_FLAG_REVERSE) == 0 || count < 3) return 0;
  const unsigned size = parameters[2];
  void* chunk = H5allocate_memory(size, false);
  const bool whole = chunk != nullptr && lzf_decompress(*buffer, bytes, chunk, size) == size;
  if (whole) {
    std::swap(*buffer, chunk);
    *capacity = size;
  }
  H5free_memory(chunk);
  return whole ? size : 0;
}

void register_lzf() {
  constexpr H5Z_filter_t h5py_lzf = 32000;
  static const H5Z_class2_t filter{H5Z_CLASS_T_VERS, h5py_lzf, 0,          1, "lzf",
                                   nullptr,          nullptr,  inflate_lzf};
  H5Zregister(&filter);
}

bool is_numeric(const HighFive::DataType& type) {
  const DataTypeClass kind = type.getClass();
  return kind == DataTypeClass::Float || kind == DataTypeClass::Integer ||
         kind == DataTypeClass::Enum;  // h5py's bool
}

/// The paths of all hard links. H5Lvisit enters each group once, so cycles do no harm.
Names paths_in(const HighFive::File& file) {
  Names paths;
  const auto add = [](hid_t, const char* path, const H5L_info_t* link, void* list) -> herr_t {
    if (link->type == H5L_TYPE_HARD) static_cast<Names*>(list)->emplace_back(path);
    return 0;
  };
  if (H5Lvisit(file.getId(), H5_INDEX_NAME, H5_ITER_INC, add, &paths) < 0) {
    throw InputError("the file is damaged: its contents cannot be listed.");
  }
  return paths;
}

HighFive::Selection part_of(const DataSet& data, const Slab& slab) {
  return data.select(each_of(slab, &IndexRange::start), each_of(slab, &IndexRange::count),
                     each_of(slab, &IndexRange::step));
}

template <typename Object>
std::optional<std::string> attribute_of(const Object& object, const std::string& name) {
  if (!object.hasAttribute(name)) return std::nullopt;
  const HighFive::Attribute attribute = object.getAttribute(name);
  if (attribute.getSpace().getElementCount() != 1) return std::nullopt;
  switch (attribute.getDataType().getClass()) {
    case DataTypeClass::String: return attribute.read<std::string>();
    case DataTypeClass::Integer:
    case DataTypeClass::Enum: {  // h5py's bool
      long long number = 0;
      attribute.read_raw(&number, HighFive::AtomicType<long long>());
      return std::to_string(number);
    }
    default: return std::nullopt;
  }
}

/// A data set is open only while it is read, since each open one keeps a cache of chunks.
struct Stored {
  HighFive::File file;
  std::string path;
  std::string member;  ///< Of a compound type

  DataSet open() const { return file.getDataSet(path); }

  /// HDF5 converts any number to this type, and picks a compound's member by its name.
  template <typename Number>
  HighFive::DataType type() const {
    HighFive::AtomicType<Number> number;
    if (member.empty()) return number;
    return HighFive::CompoundType({{member, number}});
  }
};

Array array_of(const std::string& name, const ArrayShape& shape, const Stored& stored) {
  const auto read = [=] {
    Column values(value_count(shape));
    quietly([&] { stored.open().read_raw(values.data(), stored.type<double>()); });
    return values;
  };
  const auto read_slab = [=](const Slab& slab, std::span<float> values) {
    quietly([&] { part_of(stored.open(), slab).read_raw(values.data(), stored.type<float>()); });
  };
  const auto attribute = [=](const std::string& key) {
    return quietly([&] {
      const auto own = attribute_of(stored.open(), key);
      return own ? own : attribute_of(stored.file, key);
    });
  };
  return {name, shape, false, read, read_slab, true, attribute};
}

void add_arrays(Arrays& arrays, const HighFive::File& file, const std::string& path) {
  const DataSet data = file.getDataSet(path);
  const ArrayShape shape = data.getElementCount() == 0 ? ArrayShape{0} : data.getDimensions();
  const auto add = [&](const std::string& name, const HighFive::DataType& type,
                       const std::string& member) {
    arrays.push_back(is_numeric(type) ? array_of(name, shape, {file, path, member})
                                      : not_numbers(name, shape));
  };
  if (data.getDataType().getClass() != DataTypeClass::Compound) {
    add(path, data.getDataType(), "");
    return;
  }
  const HighFive::CompoundType compound(data.getDataType());
  const auto& members = compound.getMembers();
  const Names parts = names_of(members);
  const bool complex = parts == Names{"r", "i"} || parts == Names{"real", "imag"};
  for (std::size_t m = 0; m < members.size(); ++m) {
    const std::string part = !complex ? parts[m] : m == 0 ? "re" : "im";
    add(member_name(path, part), members[m].base_type, parts[m]);
  }
}

/// The library does not recover from a full disk, so the room is tried out first.
void require_room(const std::filesystem::path& file, std::size_t bytes) {
  const int descriptor = ::open(file.c_str(), O_WRONLY | O_CLOEXEC);
  const int error =
      descriptor < 0 ? errno : ::posix_fallocate(descriptor, 0, static_cast<off_t>(bytes));
  if (descriptor >= 0) ::close(descriptor);
  if (error != 0) throw std::system_error(error, std::generic_category());
}

}  // namespace

Arrays hdf5_arrays(const std::filesystem::path& file) {
  register_lzf();
  return quietly([&] {
    const HighFive::File opened(file.string(), HighFive::File::ReadOnly);
    Arrays arrays;
    for (const std::string& path : paths_in(opened)) {
      if (opened.getObjectType(path) != HighFive::ObjectType::Dataset) continue;
      add_arrays(arrays, opened, path);
    }
    return arrays;
  });
}

void write_hdf5(const std::filesystem::path& file, const NewArrays& contents) {
  constexpr std::size_t bytes_of_tables = 16384;
  require_room(file, byte_count(contents) + bytes_of_tables * contents.arrays.size());
  const HighFive::SilenceHDF5 silence;
  HighFive::File created(file.string(), HighFive::File::Truncate);
  for (const NewArray& array : contents.arrays) {
    DataSet data = created.createDataSet<float>(array.name, HighFive::DataSpace(array.shape));
    for (const auto& [name, text] : array.attributes) data.createAttribute(name, text);
  }
  contents.fill([&](std::size_t array, const Slab& slab, std::span<const float> values) {
    const DataSet data = created.getDataSet(contents.arrays[array].name);
    part_of(data, slab).write_raw(values.data());
  });
  created.flush();
}

}  // namespace scvhost
