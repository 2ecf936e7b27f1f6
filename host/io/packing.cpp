#include "host/io/packing.hpp"

#include <netcdf.h>

#include <algorithm>
#include <cmath>

#include "host/base/error.hpp"
#include "host/io/cells.hpp"

namespace scvhost {
namespace {

/// A `count` of 0 allows any. Some programs write the number as text.
Attribute numbers_of(const Attributes& attributes, const std::string& name, std::size_t count) {
  Attribute attribute = attributes(name);
  if (!attribute.text.empty()) {
    const auto number = parse_cell(trimmed(attribute.text));
    if (!number) throw InputError("its {} is {:.40?}, not a number.", name, attribute.text);
    attribute.numbers = {*number};
  }
  if (count > 0 && !attribute.numbers.empty() && attribute.numbers.size() != count) {
    throw InputError("its {} has {} values, not {}.", name, attribute.numbers.size(), count);
  }
  return attribute;
}

/// A mark such as 1e20 or -999.9 is often in another precision than its array.
template <typename Number>
bool is_marked(Number value, double mark) {
  const bool is_exact = std::abs(mark) <= NC_FILL_UINT && mark == std::trunc(mark);
  return is_exact ? value == static_cast<Number>(mark)
                  : static_cast<float>(value) == static_cast<float>(mark);
}

}  // namespace

std::optional<std::string> text_of(const Attribute& attribute) {
  if (!attribute.text.empty()) return attribute.text;
  if (!attribute.is_integer || attribute.numbers.size() != 1) return std::nullopt;
  return fmt::format("{:.0f}", attribute.numbers[0]);
}

std::optional<double> default_fill(NumberType type) {
  if (!type.is_integer) return NC_FILL_DOUBLE;  // And NC_FILL_FLOAT
  switch (type.bytes) {
    case 2: return type.is_signed ? double{NC_FILL_SHORT} : double{NC_FILL_USHORT};
    case 4: return type.is_signed ? double{NC_FILL_INT} : double{NC_FILL_UINT};
    case 8:
      return type.is_signed ? static_cast<double>(NC_FILL_INT64)
                            : static_cast<double>(NC_FILL_UINT64);
    default: return std::nullopt;
  }
}

Packing::Packing(const Attributes& attributes, NumberType type, std::optional<double> fill) {
  for (const double scale : numbers_of(attributes, "scale_factor", 1).numbers) scale_ = scale;
  for (const double offset : numbers_of(attributes, "add_offset", 1).numbers) offset_ = offset;
  if (!std::isfinite(scale_) || !std::isfinite(offset_) || scale_ == 0) {
    throw InputError("its scale_factor is {} and its add_offset {}.", scale_, offset_);
  }
  if (type.is_integer && type.is_signed &&
      same_but_for_case(attributes("_Unsigned").text, "true")) {
    wrap_ = std::ldexp(1, static_cast<int>(8 * type.bytes));
  }

  marks_ = numbers_of(attributes, "_FillValue", 1).numbers;
  if (marks_.empty() && fill) marks_ = {*fill};
  marks_.append_range(numbers_of(attributes, "missing_value", 0).numbers);
  std::erase_if(marks_, [](double mark) { return std::isnan(mark); });
  for (double& mark : marks_) mark += mark < 0 ? wrap_ : 0;

  // A range should be in stored numbers. Where it has fractions and they do not, it is in values.
  const auto bound = [&](const std::string& name, std::size_t count, std::size_t k, double& limit) {
    const Attribute given = numbers_of(attributes, name, count);
    if (given.numbers.empty()) return;
    range_is_unpacked_ = type.is_integer && !given.is_integer;
    limit = given.numbers[k] + (given.is_integer && given.numbers[k] < 0 ? wrap_ : 0);
  };
  bound("valid_min", 1, 0, least_);
  bound("valid_max", 1, 0, most_);
  bound("valid_range", 2, 0, least_);
  bound("valid_range", 2, 1, most_);
}

template <typename Number>
void Packing::unpack(std::span<Number> values) const {
  const bool is_bounded = least_ > -unbounded || most_ < unbounded;
  if (!is_scaled() && !is_bounded && wrap_ == 0 && marks_.empty()) return;
  for (Number& value : values) {
    const Number stored = value < 0 ? static_cast<Number>(value + wrap_) : value;
    value = static_cast<Number>(stored * scale_ + offset_);
    const auto compared = static_cast<float>(range_is_unpacked_ ? value : stored);
    if (compared < static_cast<float>(least_) || compared > static_cast<float>(most_) ||
        std::ranges::any_of(marks_, [&](double mark) { return is_marked(stored, mark); })) {
      value = NAN;
    }
  }
}

template void Packing::unpack(std::span<float>) const;
template void Packing::unpack(std::span<double>) const;

}  // namespace scvhost
