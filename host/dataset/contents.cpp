#include "host/dataset/contents.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include "host/base/error.hpp"
#include "host/base/names.hpp"
#include "host/dataset/torch_file.hpp"
#include "host/io/cells.hpp"
#include "host/io/selection.hpp"

namespace scvhost {
namespace {

/// One array with a first axis more. A member of another shape is refused when it is read.
Array stacked(const std::string& name, const std::shared_ptr<const Arrays>& members) {
  Array stack = members->front();
  stack.name = name;
  stack.shape.insert(stack.shape.begin(), members->size());
  stack.read = nullptr;
  stack.dimensions.clear();
  const auto odd = std::ranges::find_if(
      *members, [&](const Array& member) { return member.shape != members->front().shape; });
  stack.read_slab = [members, odd](const Slab& slab, std::span<float> values) {
    if (odd != members->end()) {
      throw InputError("{} and {} differ in shape.", title_of(members->front()), title_of(*odd));
    }
    const auto [start, count, step] = slab.front();
    const std::size_t size = values.size() / count;
    for (std::size_t k = 0; k < count; ++k) {
      (*members)[start + k * step].read_slab({slab.begin() + 1, slab.end()},
                                             values.subspan(k * size, size));
    }
  };
  return stack;
}

/// Turns 0000/data, 0001/data, ... into */data, in the order of the numbers.
Arrays with_groups_stacked(Arrays arrays) {
  Arrays result;
  std::map<std::string, std::multimap<std::size_t, Array>> groups;
  std::map<std::string, std::string> faults;  // By the start of the stacks that would lack a sample
  for (Array& array : arrays) {
    const std::size_t slash = array.name.find('/');
    const auto number = parse_index(std::string_view(array.name).substr(0, slash));
    if (number && !array.fault.empty()) {
      const std::string inner =
          slash == std::string::npos ? "" : array.name.substr(slash + 1) + '/';
      faults.emplace(std::string(each_group) + inner, array.name + ": " + array.fault);
    }
    if (slash != std::string::npos && number && !array.column_major) {
      groups[std::string(each_group) + array.name.substr(slash + 1)].emplace(*number, array);
    } else {
      result.push_back(std::move(array));
    }
  }
  for (auto& [name, numbered] : groups) {
    const auto members = std::make_shared<Arrays>();
    for (auto& [number, array] : numbered) members->push_back(std::move(array));
    result.push_back(stacked(name, members));
    for (const auto& [start, fault] : faults) {
      if ((name + '/').starts_with(start)) result.back() = unreadable(name, fault);
    }
  }
  return result;
}

Arrays arrays_of_any_format(const std::filesystem::path& file) {
  require_file(file);
  const std::string ending = file.extension().string();
  if (same_but_for_case(ending, ".pt") || same_but_for_case(ending, ".pth")) return pt_arrays(file);
  if (auto arrays = arrays_in(file)) return std::move(*arrays);
  throw InputError("the name must end in .h5, .hdf5, .nc, .mat, .npy, .npz, .pt or .pth.");
}

}  // namespace

const Array* Contents::find(std::string_view key) const {
  if (key.starts_with('/')) key.remove_prefix(1);  // An HDF5 path from the root.
  const auto found = std::ranges::find(arrays, key, &Array::name);
  return found == arrays.end() ? nullptr : &*found;
}

const Array& Contents::at(std::string_view key) const {
  const Array* const array = find(key);
  if (array == nullptr) throw InputError("no array \"{}\". {}", key, listing());
  if (!array->fault.empty()) {
    throw InputError("{}: {}: {}", file.filename().string(), array->name, array->fault);
  }
  return *array;
}

std::string Contents::listing() const {
  Names titles;
  for (const Array& array : arrays) titles.push_back(title_of(array));
  return fmt::format("{} holds {}.", file.filename().string(),
                     titles.empty() ? "no arrays" : listed(titles));
}

Contents contents_of(const std::filesystem::path& file) {
  return at_place(file.string(),
                  [&] { return Contents{file, with_groups_stacked(arrays_of_any_format(file))}; });
}

std::string title_of(const Array& array) {
  return fmt::format("{} ({})", array.name.empty() ? "an array" : '"' + array.name + '"',
                     array.fault.empty() ? shape_text(array.shape) : array.fault);
}

Names listed_attribute(const Array& array, const std::string& name) {
  const auto text = array.attribute(name);
  Cells cells;
  if (text) split_cells(*text, Delimiter::comma, cells);
  return {cells.begin(), cells.end()};
}

}  // namespace scvhost
