// MAT files of versions 4, 5 and 7.3.

#include <matio.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <cstring>
#include <memory>
#include <numeric>
#include <utility>

#include "host/base/error.hpp"
#include "host/io/array_writer.hpp"
#include "host/io/arrays.hpp"

namespace scvhost {
namespace {

constexpr std::size_t most_version_5_bytes = 2'000'000'000;
constexpr std::size_t version_5_header_bytes = 128;

/// matio reports some faults only to its log, and then carries on.
thread_local std::string logged_fault;

void log_fault(int level, const char* message) {
  if (level <= (MATIO_LOG_LEVEL_WARNING) && logged_fault.empty()) {
    logged_fault.assign(message, std::strcspn(message, "\n"));
  }
}

void refuse_if(bool failed) {
  const std::string fault = std::exchange(logged_fault, {});
  if (!failed && fault.empty()) return;
  throw InputError("this is not a whole MAT file{}{}.", fault.empty() ? "" : ": ", fault);
}

/// Calls `use` with a zero of the class's type. False if it is not a class of numbers.
template <typename Use>
bool with_number_type(matio_classes type, const Use& use) {
  switch (type) {
    case MAT_C_DOUBLE: use(double{}); break;
    case MAT_C_SINGLE: use(float{}); break;
    case MAT_C_INT8: use(std::int8_t{}); break;
    case MAT_C_UINT8: use(std::uint8_t{}); break;
    case MAT_C_INT16: use(std::int16_t{}); break;
    case MAT_C_UINT16: use(std::uint16_t{}); break;
    case MAT_C_INT32: use(std::int32_t{}); break;
    case MAT_C_UINT32: use(std::uint32_t{}); break;
    case MAT_C_INT64: use(std::int64_t{}); break;
    case MAT_C_UINT64: use(std::uint64_t{}); break;
    default: return false;
  }
  return true;
}

struct MatVariable {
  std::shared_ptr<mat_t> file;
  std::shared_ptr<matvar_t> top;  ///< Owns `self`, which is it or one of its fields.
  matvar_t* self;
};

/// The real or the imaginary part; null for a real variable.
using ComplexPart = void* mat_complex_split_t::*;

/// All the values, which stay in memory as long as the variable does.
template <typename Number>
const Number* loaded(const MatVariable& variable, ComplexPart part) {
  matvar_t* const self = variable.self;
  if (self->data == nullptr) {
    require_memory(std::accumulate(self->dims, self->dims + self->rank, double{sizeof(Number)},
                                   std::multiplies()));
    refuse_if(Mat_VarReadDataAll(variable.file.get(), self) != 0);
  }
  refuse_if(self->data == nullptr);
  return static_cast<const Number*>(
      part == nullptr ? self->data : static_cast<mat_complex_split_t*>(self->data)->*part);
}

template <typename Number>
void read_from_file(const MatVariable& variable, ComplexPart part, const Slab& slab,
                    std::span<float> values) {
  const auto each = [&](std::size_t IndexRange::* member) {
    const ArrayShape numbers = each_of(slab, member);
    return std::vector<int>(numbers.begin(), numbers.end());
  };
  std::vector<Number> stored(values.size() * (part == nullptr ? 1 : 2));
  mat_complex_split_t parts{stored.data(), stored.data() + values.size()};
  refuse_if(Mat_VarReadData(variable.file.get(), variable.self, part == nullptr ? parts.Re : &parts,
                            each(&IndexRange::start).data(), each(&IndexRange::step).data(),
                            each(&IndexRange::count).data()) != 0);
  std::copy_n(static_cast<const Number*>(part == nullptr ? parts.Re : parts.*part), values.size(),
              values.begin());
}

template <typename Number>
Array array_of(const std::string& name, const ArrayShape& shape, const MatVariable& variable,
               ComplexPart part) {
  const bool seekable = Mat_GetVersion(variable.file.get()) == MAT_FT_MAT73;
  const auto read = [=] {
    const std::size_t count = value_count(shape);
    if (count == 0) return Column();
    const auto* const first = loaded<Number>(variable, part);
    return Column(first, first + count);
  };
  const auto read_slab = [=](const Slab& slab, std::span<float> values) {
    if (seekable) {
      read_from_file<Number>(variable, part, slab, values);
    } else {
      gather(loaded<Number>(variable, part), strides_of(slab, shape, true), values);
    }
  };
  return {name, shape, true, read, read_slab, seekable};
}

void add_arrays(Arrays& arrays, const std::string& name, const MatVariable& variable) {
  const matvar_t* const self = variable.self;
  if (self == nullptr || self->dims == nullptr) return;
  const ArrayShape shape(self->dims, self->dims + self->rank);
  const auto add = [&]<typename Number>(Number) {
    if (self->isComplex == 0) {
      arrays.push_back(array_of<Number>(name, shape, variable, nullptr));
    } else {
      arrays.push_back(array_of<Number>(name + ".re", shape, variable, &mat_complex_split_t::Re));
      arrays.push_back(array_of<Number>(name + ".im", shape, variable, &mat_complex_split_t::Im));
    }
  };
  if (self->class_type == MAT_C_STRUCT && shape == ArrayShape{1, 1}) {
    char* const* const fields = Mat_VarGetStructFieldnames(self);
    for (unsigned f = 0; fields != nullptr && f < Mat_VarGetNumberOfFields(self); ++f) {
      add_arrays(arrays, member_name(name, fields[f]),
                 {variable.file, variable.top, Mat_VarGetStructFieldByIndex(self, f, 0)});
    }
  } else if (!with_number_type(self->class_type, add)) {
    arrays.push_back(not_numbers(name, shape));
  }
}

/// "run/u" becomes "run_u".
std::string variable_name(std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

}  // namespace

Arrays mat_arrays(const std::filesystem::path& file) {
  Mat_LogInitFunc("scvhost", log_fault);
  mat_t* const opened = Mat_Open(file.c_str(), MAT_ACC_RDONLY);
  if (opened == nullptr) refuse_if(true);
  const std::shared_ptr<mat_t> shared(opened, [](mat_t* done) {
    Mat_Close(done);
    logged_fault.clear();  // Or the next file would be blamed.
  });
  Arrays arrays;
  while (matvar_t* const next = Mat_VarReadNextInfo(opened)) {
    const MatVariable variable{shared, {next, Mat_VarFree}, next};
    if (next->name != nullptr) add_arrays(arrays, next->name, variable);
  }
  refuse_if(false);
  return arrays;
}

void write_mat(const std::filesystem::path& file, const NewArrays& contents) {
  if (byte_count(contents) > most_version_5_bytes) {
    throw InputError("a MAT file of version 5 holds at most 2 GB. Use HDF5 or NPY.");
  }
  auto held = held_values(contents, true);
  Mat_LogInitFunc("scvhost", log_fault);
  mat_t* const created = Mat_CreateVer(file.c_str(), nullptr, MAT_FT_MAT5);
  bool written = created != nullptr;
  for (std::size_t k = 0; written && k < held.size(); ++k) {
    ArrayShape shape = contents.arrays[k].shape;
    matvar_t* const variable = Mat_VarCreate(
        variable_name(contents.arrays[k].name).c_str(), MAT_C_SINGLE, MAT_T_SINGLE,
        static_cast<int>(shape.size()), shape.data(), held[k].data(), MAT_F_DONT_COPY_DATA);
    written = Mat_VarWrite(created, variable, MAT_COMPRESSION_NONE) == 0;
    Mat_VarFree(variable);
  }
  const bool closed = Mat_Close(created) == 0;
  const std::string fault = std::exchange(logged_fault, {});
  // matio does not look at what fwrite returns.
  if (written && closed && file_size(file) >= byte_count(contents) + version_5_header_bytes) return;
  throw std::runtime_error(fault.empty() ? "the file came out short" : fault);
}

}  // namespace scvhost
