#include <fcntl.h>
#include <hdf5.h>
#include <liblzf/lzf.h>
#include <unistd.h>

#include <algorithm>
#include <highfive/H5DataSet.hpp>
#include <highfive/H5File.hpp>
#include <highfive/H5Utility.hpp>
#include <memory>
#include <set>

#include "host/base/error.hpp"
#include "host/base/names.hpp"
#include "host/io/array_writer.hpp"
#include "host/io/arrays.hpp"
#include "host/io/hdf5_storage.hpp"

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

HighFive::Selection part_of(const DataSet& data, const Slab& slab) {
  return data.select(each_of(slab, &IndexRange::start), each_of(slab, &IndexRange::count),
                     each_of(slab, &IndexRange::step));
}

/// A data set is open only while it is read, since each open one keeps a cache of chunks.
struct Stored {
  HighFive::File file;
  std::string path;
  std::string member;  ///< Of a compound type

  /// Found on the first reading, which also checks that the values are there.
  std::shared_ptr<std::optional<Packing>> packing = std::make_shared<std::optional<Packing>>();

  DataSet open() const { return file.getDataSet(path); }

  /// `select` takes the data set to the part that is read.
  template <typename Number, typename Select>
  void read(std::span<Number> values, const Select& select) const {
    quietly([&] {
      const DataSet data = open();
      if (!*packing) {
        require_values(data);
        *packing = packing_of(data);
      }
      select(data).read_raw(values.data(), type<Number>());
    });
    (*packing)->unpack(values);
  }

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
    stored.read(std::span(values), std::identity());
    return values;
  };
  const auto read_slab = [=](const Slab& slab, std::span<float> values) {
    stored.read(values, [&](const DataSet& data) { return part_of(data, slab); });
  };
  const auto attribute = [=](const std::string& key) {
    return quietly([&] {
      const auto own = text_of(attribute_of(stored.open(), key));
      return own ? own : text_of(attribute_of(stored.file, key));
    });
  };
  const auto unit = [=] {
    return quietly([&] { return attribute_of(stored.open(), "units").text; });
  };
  return {name, shape, false, read, read_slab, true, attribute, unit};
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

/// Why the object behind a link cannot be opened.
std::string fault_of(const HighFive::Group& group, const std::string& name) {
  H5L_info2_t link{};
  H5Lget_info2(group.getId(), name.c_str(), &link, H5P_DEFAULT);
  if (link.type != H5L_TYPE_SOFT && link.type != H5L_TYPE_EXTERNAL) {
    return fmt::format(
        "HDF5 {}.{} cannot open it: it is damaged, or in a newer layout. In h5py, write it with "
        "libver=\"earliest\".",
        H5_VERS_MAJOR, H5_VERS_MINOR);
  }
  std::string value(link.u.val_size, '\0');
  H5Lget_val(group.getId(), name.c_str(), value.data(), value.size(), H5P_DEFAULT);
  const char* file = "this file";
  const char* target = value.c_str();
  if (link.type == H5L_TYPE_EXTERNAL) {
    H5Lunpack_elink_val(value.data(), value.size(), nullptr, &file, &target);
  }
  return fmt::format("it is a link to \"{}\" in {}, which is missing or cannot be opened.", target,
                     file);
}

/// Lists the arrays under every path, through links of all kinds, but never around a cycle.
class Listing {
 public:
  explicit Listing(const HighFive::File& file) : file_(file) { enter(file.getGroup("/"), ""); }

  Arrays arrays;

 private:
  using Identity = std::pair<unsigned long, std::string>;  ///< A file, and a place in it

  static constexpr std::size_t most_repeated_paths = 100'000;
  static constexpr std::size_t deepest_groups = 100;

  void enter(const HighFive::Group& group, const std::string& prefix) {
    H5O_info2_t info{};
    H5Oget_info3(group.getId(), &info, H5O_INFO_BASIC);
    const Identity identity{info.fileno,
                            {std::begin(info.token.__data), std::end(info.token.__data)}};
    if (std::ranges::contains(above_, identity)) return;
    const Names names = group.listObjectNames();
    if (!entered_.insert(identity).second) repeated_ += names.size();
    if (repeated_ > most_repeated_paths || above_.size() > deepest_groups) {
      throw InputError("its links and groups are past the limit of {} further paths or {} levels.",
                       most_repeated_paths, deepest_groups);
    }
    above_.push_back(identity);
    for (const std::string& name : names) add(group, name, prefix + name);
    above_.pop_back();
  }

  void add(const HighFive::Group& group, const std::string& name, const std::string& path) {
    std::optional<HighFive::Group> inner;
    try {
      const HighFive::ObjectType type = group.getObjectType(name);
      if (type == HighFive::ObjectType::Dataset) add_arrays(arrays, file_, path);
      if (type == HighFive::ObjectType::Group) inner = group.getGroup(name);
    } catch (const HighFive::Exception&) {
      arrays.push_back(unreadable(path, fault_of(group, name)));
    }
    if (inner) enter(*inner, path + "/");
  }

  const HighFive::File& file_;
  std::vector<Identity> above_;
  std::set<Identity> entered_;
  std::size_t repeated_ = 0;
};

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
    return Listing(opened).arrays;
  });
}

void require_virtual_sources(const std::filesystem::path& file, const std::string& path) {
  quietly([&] {
    const HighFive::File opened(file.string(), HighFive::File::ReadOnly);
    const DataSet data = opened.getDataSet(path);
    if (H5Pget_layout(data.getCreatePropertyList().getId()) == H5D_VIRTUAL) require_values(data);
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
