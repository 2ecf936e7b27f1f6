#include "host/io/hdf5_storage.hpp"

#include <hdf5.h>

#include <cmath>
#include <filesystem>
#include <highfive/H5File.hpp>

#include "host/base/error.hpp"

namespace scvhost {
namespace {

namespace fs = std::filesystem;
using HighFive::DataSet;
using HighFive::DataTypeClass;

constexpr int deepest_sources = 8;

/// Takes over what a call to the C library opened.
template <typename Wrapper>
struct Opened : Wrapper {
  explicit Opened(hid_t id) : Wrapper(id) {}
};

/// Calls a function that gives the length of a name, and then the name.
template <typename Get>
std::string name_from(const Get& get) {
  std::string name(std::max<ssize_t>(get(nullptr, 0), 0), '\0');
  get(name.data(), name.size() + 1);
  return name;
}

/// The one that the writer chose, if it did.
std::optional<double> fill_of(const DataSet& data) {
  const auto properties = data.getCreatePropertyList();
  H5D_fill_value_t status = H5D_FILL_VALUE_UNDEFINED;
  double fill = 0;
  if (H5Pfill_value_defined(properties.getId(), &status) < 0 ||
      status != H5D_FILL_VALUE_USER_DEFINED ||
      H5Pget_fill_value(properties.getId(), H5T_NATIVE_DOUBLE, &fill) < 0) {
    return std::nullopt;
  }
  return fill;
}

/// In the order in which the library looks: see H5Pset_virtual.
DataSet open_source(const fs::path& own, const fs::path& file, const std::string& name) {
  const fs::path relative = file.is_absolute() ? file.filename() : file;
  const fs::path beside = own.parent_path() / relative;
  for (const fs::path& path : {file == "."          ? own
                               : file.is_absolute() ? file
                                                    : beside,
                               beside, relative, weakly_canonical(own).parent_path() / relative}) {
    if (!is_regular_file(path)) continue;
    try {
      return HighFive::File(path.string(), HighFive::File::ReadOnly).getDataSet(name);
    } catch (const HighFive::Exception&) {
      throw InputError(R"(it is virtual, and its source "{}" cannot be opened in {}.)", name,
                       path.string());
    }
  }
  throw InputError("it is virtual, and its source file {} is missing.", file.string());
}

void require_values(const DataSet& data, int depth);

void require_sources(const DataSet& data, hid_t properties, int depth) {
  if (depth == deepest_sources) throw InputError("its virtual sources refer to each other.");
  const fs::path own =
      name_from([&](char* to, std::size_t size) { return H5Fget_name(data.getId(), to, size); });
  std::size_t count = 0;
  H5Pget_virtual_count(properties, &count);
  std::size_t mapped = 0;
  for (std::size_t k = 0; k < count; ++k) {
    const hssize_t points = H5Sget_select_npoints(
        Opened<HighFive::Object>(H5Pget_virtual_vspace(properties, k)).getId());
    if (points < 0) {
      throw InputError("it is virtual and unlimited, so its gaps cannot be found. Save a copy.");
    }
    mapped += points;
    const auto part = [&](const auto& get) {
      return name_from([&](char* to, std::size_t size) { return get(properties, k, to, size); });
    };
    const std::string file = part(H5Pget_virtual_filename);
    const DataSet source = open_source(own, file, part(H5Pget_virtual_dsetname));
    if (source.getElementCount() < static_cast<std::size_t>(points)) {
      throw InputError("it is virtual, and its source in {} has {} values of {}.", file,
                       source.getElementCount(), points);
    }
    if (packing_of(source).is_scaled() && !packing_of(data).is_scaled()) {
      throw InputError("it is virtual, and lacks the scale_factor of its source in {}.", file);
    }
    require_values(source, depth + 1);
  }
  double fill = fill_of(data).value_or(0);
  packing_of(data).unpack(std::span(&fill, 1));
  if (mapped < data.getElementCount() && !std::isnan(fill)) {
    throw InputError("it is virtual, and only {} of its {} values have a source.", mapped,
                     data.getElementCount());
  }
}

void require_values(const DataSet& data, int depth) {
  const auto properties = data.getCreatePropertyList();
  if (H5Pget_layout(properties.getId()) == H5D_VIRTUAL) {
    require_sources(data, properties.getId(), depth);
  } else if (H5D_space_status_t status{}; H5Dget_space_status(data.getId(), &status) >= 0 &&
                                          status == H5D_SPACE_STATUS_NOT_ALLOCATED &&
                                          !fill_of(data) && data.getElementCount() > 0 &&
                                          H5Pget_external_count(properties.getId()) == 0) {
    throw InputError("it was created, but no values were written to it.");
  }
}

}  // namespace

Attribute attribute_of(const HighFive::Object& object, const std::string& name) {
  if (H5Aexists(object.getId(), name.c_str()) <= 0) return {};
  const Opened<HighFive::Attribute> stored(H5Aopen(object.getId(), name.c_str(), H5P_DEFAULT));
  const std::size_t count = stored.getSpace().getElementCount();
  const DataTypeClass kind = stored.getDataType().getClass();
  Attribute attribute{.is_integer = kind == DataTypeClass::Integer || kind == DataTypeClass::Enum};
  if (kind == DataTypeClass::String && count == 1) {
    attribute.text = stored.read<std::string>();
    std::erase(attribute.text, '\0');
  } else if (count > 0 && (attribute.is_integer || kind == DataTypeClass::Float)) {
    attribute.numbers.resize(count);
    stored.read_raw(attribute.numbers.data(), HighFive::AtomicType<double>());
  }
  return attribute;
}

Packing packing_of(const DataSet& data) {
  const HighFive::DataType stored = data.getDataType();
  const bool is_integer = stored.getClass() == DataTypeClass::Integer;
  const NumberType type{is_integer, !is_integer || H5Tget_sign(stored.getId()) == H5T_SGN_2,
                        stored.getSize()};
  // Only a file that netCDF wrote means anything by netCDF's default.
  const auto fill = fill_of(data);
  return {[&](const std::string& name) { return attribute_of(data, name); }, type,
          fill == default_fill(type) ? fill : std::nullopt};
}

void require_values(const DataSet& data) { require_values(data, 0); }

}  // namespace scvhost
