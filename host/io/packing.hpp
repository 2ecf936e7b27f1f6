#pragma once

// The attributes by which netCDF says what stored numbers mean: "Attribute Conventions" in the
// netCDF User's Guide, and sections 2.5.1 and 8.1 of the CF conventions.

#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>

#include "host/base/columns.hpp"

namespace scvhost {

/// Text or numbers. One that is absent has neither.
struct Attribute {
  std::string text;
  Column numbers;
  bool is_integer = false;
};

/// Its text, or its one whole number.
std::optional<std::string> text_of(const Attribute& attribute);

using Attributes = std::function<Attribute(const std::string& name)>;

struct NumberType {
  bool is_integer = false;
  bool is_signed = true;
  std::size_t bytes = 8;
};

/// What netCDF puts where nothing was written. Every value of a byte counts as data.
std::optional<double> default_fill(NumberType type);

class Packing {
 public:
  /// `fill` stands in for an absent _FillValue.
  Packing(const Attributes& attributes, NumberType type, std::optional<double> fill);

  bool is_scaled() const { return scale_ != 1 || offset_ != 0; }

  /// Turns stored numbers into values, and those that are marked or out of range into NaN.
  template <typename Number>
  void unpack(std::span<Number> values) const;

 private:
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  double scale_ = 1, offset_ = 0;
  double wrap_ = 0;  ///< What a negative number lacks, if it is meant to be unsigned
  Column marks_;
  double least_ = -unbounded, most_ = unbounded;
  bool range_is_unpacked_ = false;
};

}  // namespace scvhost
