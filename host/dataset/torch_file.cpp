#include "host/dataset/torch_file.hpp"

#include <ATen/ops/from_blob.h>
#include <ATen/ops/imag.h>
#include <ATen/ops/real.h>
#include <c10/core/CPUAllocator.h>
#include <torch/csrc/jit/serialization/pickler.h>
#include <torch/csrc/jit/serialization/unpickler.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "host/base/error.hpp"
#include "host/dataset/pickle.hpp"
#include "host/io/zip.hpp"

namespace scvhost {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 20;
constexpr std::size_t longest_pickle = std::size_t{1} << 24;

using Entries = std::map<std::string, ZipEntry>;
/// The bytes that the file holds of each storage. LibTorch believes whatever the pickle claims.
using StorageSizes = std::map<const void*, std::size_t>;

/// All entries are in one folder, of any name.
Entries entries_of(const std::filesystem::path& file) {
  Entries entries;
  for (const ZipEntry& entry : zip_entries(file, "PyTorch 1.6+"))
    entries.emplace(entry.name.substr(entry.name.find('/') + 1), entry);
  return entries;
}

ZipEntry entry_named(const Entries& entries, const std::string& name) {
  const auto found = entries.find(name);
  if (found == entries.end()) throw InputError("this is not a whole .pt file: it has no {}.", name);
  return found->second;
}

void copy_entry(const ZipEntry& entry, char* to) {
  const Bytes bytes = entry.open();
  for (std::size_t left = entry.size; left > 0;) {
    const std::string block = bytes(0, std::min(left, block_bytes));
    if (block.empty()) throw InputError("the file is cut short.");
    to = std::ranges::copy(block, to).out;
    left -= block.size();
  }
  bytes(0, 1);  // For the checksum.
}

/// With no resolver of types, the unpickler builds only tensors and plain containers.
c10::IValue unpickled(const Entries& entries, StorageSizes& sizes) {
  const ZipEntry pickle = entry_named(entries, "data.pkl");
  if (pickle.size > longest_pickle) {
    throw InputError("its pickle is past the limit of {} bytes. Save tensors, not NumPy arrays.",
                     longest_pickle);
  }
  std::string text(pickle.size, 0);
  copy_entry(pickle, text.data());
  std::istringstream stream(with_wide_integers(text));
  const auto read_pickle = [&](char* to, std::size_t count) -> std::size_t {
    return stream.read(to, static_cast<std::streamsize>(count)).gcount();
  };
  double held = 0;
  const auto read_storage = [&](const std::string& key) {
    const ZipEntry entry = entry_named(entries, "data/" + key);
    require_memory(held += static_cast<double>(entry.size));
    at::DataPtr storage = c10::GetCPUAllocator()->allocate(entry.size);
    copy_entry(entry, static_cast<char*>(storage.get()));
    sizes[storage.get()] = entry.size;
    return storage;
  };
  return torch::jit::Unpickler(read_pickle, nullptr, nullptr, read_storage, at::Device(at::kCPU))
      .parse_ivalue();
}

bool lies_in_storage(const at::Tensor& tensor, const StorageSizes& sizes) {
  if (tensor.numel() == 0) return true;
  auto last = static_cast<double>(tensor.storage_offset());
  for (std::int64_t axis = 0; axis < tensor.dim(); ++axis) {
    if (tensor.size(axis) < 0 || tensor.stride(axis) < 0) return false;
    last += static_cast<double>(tensor.size(axis) - 1) * static_cast<double>(tensor.stride(axis));
  }
  const auto size = sizes.find(tensor.storage().data());
  return tensor.storage_offset() >= 0 && size != sizes.end() &&
         (last + 1) * static_cast<double>(tensor.element_size()) <=
             static_cast<double>(size->second);
}

Array array_of(const std::string& name, const at::Tensor& tensor) {
  const ArrayShape shape(tensor.sizes().begin(), tensor.sizes().end());
  const auto read = [=] {
    Column values(value_count(shape));
    at::from_blob(values.data(), tensor.sizes(), at::kDouble).copy_(tensor);
    return values;
  };
  const auto read_slab = [=](const Slab& slab, std::span<float> values) {
    at::Tensor part = tensor;
    for (std::int64_t axis = 0; axis < tensor.dim(); ++axis) {
      const auto [start, count, step] = slab[axis];
      part = part.slice(axis, start, start + count * step, static_cast<std::int64_t>(step));
    }
    at::from_blob(values.data(), part.sizes(), at::kFloat).copy_(part);
  };
  return {name, shape, false, read, read_slab, true};
}

void add_arrays(Arrays& arrays, const std::string& name, const c10::IValue& value,
                const StorageSizes& sizes) {
  if (!value.isTensor() || value.toTensor().layout() != at::kStrided ||
      value.toTensor().is_quantized()) {
    arrays.push_back(not_numbers(name, {}));
    return;
  }
  if (!lies_in_storage(value.toTensor(), sizes)) {
    throw InputError("the file is damaged: the tensor \"{}\" reaches past its storage.", name);
  }
  const at::Tensor tensor = value.toTensor().detach();
  if (tensor.is_complex()) {
    arrays.push_back(array_of(member_name(name, "re"), at::real(tensor)));
    arrays.push_back(array_of(member_name(name, "im"), at::imag(tensor)));
  } else {
    arrays.push_back(array_of(name, tensor));
  }
}

Arrays arrays_of(const c10::IValue& top, const StorageSizes& sizes) {
  Arrays arrays;
  if (top.isGenericDict()) {
    for (const auto& item : top.toGenericDict()) {
      if (item.key().isString()) add_arrays(arrays, item.key().toStringRef(), item.value(), sizes);
    }
  } else if (top.isTuple() || top.isList()) {
    const auto items = top.isList() ? top.toListRef() : top.toTupleRef().elements().asArrayRef();
    for (std::size_t k = 0; k < items.size(); ++k) {
      add_arrays(arrays, std::to_string(k), items[k], sizes);
    }
  } else {
    add_arrays(arrays, "", top, sizes);
  }
  return arrays;
}

}  // namespace

Arrays pt_arrays(const std::filesystem::path& file) {
  const Entries entries = entries_of(file);
  try {
    StorageSizes sizes;
    const c10::IValue top = unpickled(entries, sizes);
    return arrays_of(top, sizes);
  } catch (const InputError&) {
    throw;
  } catch (const std::exception&) {  // LibTorch's own words are about its insides.
    throw InputError(
        "only tensors, or a plain dict, list or tuple of them, can be read: no OrderedDict, NumPy "
        "array or other object.");
  }
}

void write_pt(const std::filesystem::path& file, const NewArrays& contents) {
  auto held = held_values(contents, false);
  c10::Dict<std::string, at::Tensor> tensors;
  for (std::size_t k = 0; k < held.size(); ++k) {
    const NewArray& array = contents.arrays[k];
    const std::vector<std::int64_t> sizes(array.shape.begin(), array.shape.end());
    tensors.insert(array.name, at::from_blob(held[k].data(), sizes, at::kFloat));
  }
  // pickle_save would tag the dictionary with its type, and torch.load refuses that by default.
  std::string pickle;
  torch::jit::Pickler pickler(
      [&](const char* bytes, std::size_t count) { pickle.append(bytes, count); }, nullptr, nullptr,
      nullptr, nullptr, /*tag_aggregates=*/false);
  pickler.protocol();
  pickler.pushIValue(tensors);
  pickler.stop();
  std::vector<std::pair<std::string, std::string>> entries{{"archive/data.pkl", pickle},
                                                           {"archive/version", "3\n"}};
  for (std::size_t k = 0; const at::Tensor& tensor : pickler.tensorData()) {
    entries.emplace_back(fmt::format("archive/data/{}", k++),
                         std::string(static_cast<const char*>(tensor.data_ptr()), tensor.nbytes()));
  }
  write_zip(file, entries);
}

}  // namespace scvhost
