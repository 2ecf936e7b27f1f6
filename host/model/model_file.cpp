#include "host/model/model_file.hpp"

#include <hdf5.h>

#include <algorithm>
#include <cmath>
#include <highfive/highfive.hpp>

#include "host/base/error.hpp"
#include "host/expr/spline.hpp"
#include "host/io/atomic_file.hpp"
#include "host/model/description.hpp"

namespace scvhost {
namespace {

/// With checksums, so that a damaged file is noticed and not evaluated.
template <typename Number>
void write_array(HighFive::File& file, const std::string& name, std::span<const Number> values) {
  HighFive::DataSetCreateProps properties;
  if (!values.empty()) {
    properties.add(HighFive::Chunking({std::min<hsize_t>(values.size(), 1 << 20)}));
    H5Pset_fletcher32(properties.getId());
  }
  file.createDataSet<Number>(name, HighFive::DataSpace({values.size()}), properties)
      .write_raw(values.data());
}

template <typename Number>
std::vector<Number> read_array(const HighFive::File& file, const std::string& name) {
  const HighFive::DataSet array = file.getDataSet(name);
  if (array.getElementCount() > std::filesystem::file_size(file.getName()) / sizeof(Number)) {
    throw InputError("{} claims to be larger than the file.", name);
  }
  return array.read<std::vector<Number>>();
}

void write_text(HighFive::File& file, const std::string& name, const std::string& text) {
  write_array<unsigned char>(file, name, std::vector<unsigned char>(text.begin(), text.end()));
}

std::string read_text(const HighFive::File& file, const std::string& name) {
  const auto bytes = read_array<unsigned char>(file, name);
  return {bytes.begin(), bytes.end()};
}

struct InMemory {
  void apply(hid_t access) const { H5Pset_fapl_core(access, 1 << 20, false); }
};

/// The bytes of an HDF5 file. It is made in memory, since the library does not recover from a full
/// disk, and in the layout of HDF5 1.10, which has checksums on its tables.
std::string file_image(const std::function<void(HighFive::File&)>& fill) {
  HighFive::FileAccessProps access;
  access.add(InMemory());
  HighFive::File file("model in memory", HighFive::File::Truncate, access);
  // Only now, or the superblock would have one too, and H5Fget_file_image gets that one wrong.
  H5Fset_libver_bounds(file.getId(), H5F_LIBVER_V110, H5F_LIBVER_V110);
  fill(file);
  file.flush();
  const ssize_t size = H5Fget_file_image(file.getId(), nullptr, 0);
  std::string image(std::max<ssize_t>(size, 0), '\0');
  if (size < 0 || H5Fget_file_image(file.getId(), image.data(), image.size()) != size)
    throw std::runtime_error("HDF5 could not put the model file together.");
  return image;
}

std::string parameters_name(std::size_t window) {
  return fmt::format("windows/{}/parameters", window);
}

bool are_finite(std::span<const double> parameters) {
  return std::ranges::all_of(parameters, [](double p) { return std::isfinite(p); });
}

void write_parameters(HighFive::File& file, const std::string& name,
                      std::span<const double> parameters) {
  if (!are_finite(parameters)) throw InputError("a model that is not finite is never saved.");
  write_array(file, name, parameters);
}

void write_file(const std::filesystem::path& path, const Checkpoint& checkpoint,
                const std::function<void(HighFive::File&)>& write_model) {
  const std::string image = file_image([&](HighFive::File& file) {
    file.createAttribute("format_version", model_format_version);
    at_place(path.string(), [&] { write_model(file); });
    write_text(file, "fingerprint", checkpoint.fingerprint);
    write_text(file, "status", checkpoint.status);
    file.createGroup("checkpoint");
    for (const auto& [name, array] : checkpoint.arrays) {
      write_array<double>(file, "checkpoint/" + name, array.values);
      file.getDataSet("checkpoint/" + name).createAttribute("shape", array.shape);
    }
  });
  replace_text(path, image);
}

void write_table(HighFive::File& file, const std::string& name, const Grid& grid) {
  const std::string group = "tables/" + name;
  write_array<double>(file, group + "/values", grid.values);
  for (std::size_t k = 0; k < grid.knots.size(); ++k)
    write_array<double>(file, fmt::format("{}/knots/{}", group, k), grid.knots[k]);
  file.getGroup(group).createAttribute("of", grid.axes);
  file.getGroup(group).createAttribute("degree", grid.is_cubic ? 3 : 1);
}

Grid read_grid(const HighFive::File& file, const std::string& name) {
  const std::string group = "tables/" + name;
  Grid grid{file.getGroup(group).getAttribute("of").read<Names>(),
            {},
            read_array<double>(file, group + "/values"),
            file.getGroup(group).getAttribute("degree").read<int>() == 3};
  for (std::size_t k = 0; k < grid.axes.size(); ++k)
    grid.knots.push_back(read_array<double>(file, fmt::format("{}/knots/{}", group, k)));
  return grid;
}

Provenance read_provenance(const HighFive::File& file) {
  const auto text = [&](const char* name) { return file.exist(name) ? read_text(file, name) : ""; };
  return {text("fingerprint"), text("status")};
}

template <typename Read>
auto read_file(const std::filesystem::path& path, const Read& read) {
  if (!std::filesystem::is_regular_file(path)) throw PlacedError(path.string(), "no such file.");
  if (path.extension() == ".json")
    throw PlacedError(path.string(), "expected a run folder or its model.h5, and not a manifest.");
  const HighFive::SilenceHDF5 quiet;
  int version = 0;
  try {
    const HighFive::File file(path.string());
    version = file.getAttribute("format_version").read<int>();
    if (version <= model_format_version) return read(file);
  } catch (const std::exception& error) {
    throw PlacedError(path.string(),
                      fmt::format("this is not a whole model file: {}", error.what()));
  }
  throw PlacedError(path.string(),
                    fmt::format("the model has format version {}, and this scvhost reads up to {}. "
                                "Update scvhost.",
                                version, model_format_version));
}

}  // namespace

std::filesystem::path model_file_of(const std::filesystem::path& run) {
  return is_directory(run) ? run / "model.h5" : run;
}

void save_model(const std::filesystem::path& path, const Model& model,
                const Checkpoint& checkpoint) {
  write_file(path, checkpoint, [&](HighFive::File& file) {
    write_text(file, "description", describe_model(model));
    for (std::size_t w = 0; w < model.windows.size(); ++w)
      write_parameters(file, parameters_name(w), model.windows[w].parameters);
    for (const auto& [name, callable] : model.windows.front().graph->callables) {
      if (callable->grid) write_table(file, name, *callable->grid);
    }
  });
}

void save_operator(const std::filesystem::path& path, const std::string& description,
                   std::span<const double> parameters, const Checkpoint& checkpoint) {
  write_file(path, checkpoint, [&](HighFive::File& file) {
    write_text(file, "operator/description", description);
    write_parameters(file, "operator/parameters", parameters);
  });
}

void load_operator(const std::filesystem::path& path,
                   const std::function<void(const std::string&, std::vector<double>)>& take) {
  read_file(path, [&](const HighFive::File& file) {
    if (!file.exist("operator")) return;
    std::vector<double> parameters = read_array<double>(file, "operator/parameters");
    if (!are_finite(parameters)) throw InputError("its parameters are not finite.");
    take(read_text(file, "operator/description"), std::move(parameters));
  });
}

Model load_model(const std::filesystem::path& path, const Callables& functions) {
  return read_file(path, [&](const HighFive::File& file) {
    if (file.exist("operator")) throw InputError("it holds an operator, and no solution.");
    Callables callables = functions;
    if (file.exist("tables")) {
      for (const std::string& name : file.getGroup("tables").listObjectNames())
        callables[name] = interpolate(name, read_grid(file, name));
    }
    Model model = parse_model(read_text(file, "description"), callables);
    for (std::size_t w = 0; w < model.windows.size(); ++w) {
      Window& window = model.windows[w];
      window.parameters = read_array<double>(file, parameters_name(w));
      if (window.parameters.size() != lay_out(window.networks, window.constants).size ||
          !are_finite(window.parameters)) {
        throw InputError("{} does not fit its networks.", parameters_name(w));
      }
    }
    return model;
  });
}

Provenance load_provenance(const std::filesystem::path& path) {
  return read_file(path, read_provenance);
}

Checkpoint load_checkpoint(const std::filesystem::path& path) {
  return read_file(path, [](const HighFive::File& file) {
    const HighFive::Group group = file.getGroup("checkpoint");
    Checkpoint checkpoint{read_provenance(file)};
    for (const std::string& name : group.listObjectNames()) {
      checkpoint.arrays[name] = {
          group.getDataSet(name).getAttribute("shape").read<std::vector<std::size_t>>(),
          read_array<double>(file, "checkpoint/" + name)};
    }
    return checkpoint;
  });
}

}  // namespace scvhost
