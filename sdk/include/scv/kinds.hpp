// What a plugin's function receives, kind by kind. To refuse, throw any std::exception.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <scv/expr.hpp>
#include <scv/random.hpp>
#include <stdexcept>

namespace scv {

struct Named {
  std::string name;
  Expr value;
};

/// The options that the plugin declared, as the manifest gives them.
class Options {
 public:
  bool has(std::string_view option) const { return count(option) > 0; }

  double number(std::string_view option) const {
    return detail::ask<double>(&scv_host::option_number, detail::to_abi(option), 0);
  }
  /// Refuses a value outside the range.
  double number(std::string_view option, double least, double most) const {
    const double value = number(option);
    if (value >= least && value <= most) return value;
    std::array<char, 96> range{};
    std::snprintf(range.data(), range.size(), " must be from %g to %g, and is %g.", least, most,
                  value);
    throw std::invalid_argument('"' + std::string(option) + '"' + range.data());
  }
  int integer(std::string_view option, int least, int most) const {
    return static_cast<int>(number(option, least, most));
  }
  bool flag(std::string_view option) const { return number(option) != 0; }
  std::string text(std::string_view option) const { return text_at(option, 0); }

  std::vector<std::string> texts(std::string_view option) const {
    std::vector<std::string> items(count(option));
    for (std::size_t k = 0; k < items.size(); ++k) items[k] = text_at(option, k);
    return items;
  }

  Expr coefficient(std::string_view option) const { return formula_at(option, 0); }

  /// The items of a `formulas`, `values` or `residuals` option.
  std::vector<Named> formulas(std::string_view option) const {
    std::vector<Named> items;
    for (std::uint64_t k = 0; k < count(option); ++k) {
      const auto key = detail::ask<scv_string>(&scv_host::option_key, detail::to_abi(option), k);
      items.push_back({detail::from_abi(key), formula_at(option, k)});
    }
    return items;
  }

 private:
  static std::uint64_t count(std::string_view option) {
    return detail::ask<std::uint64_t>(&scv_host::option_count, detail::to_abi(option));
  }
  static std::string text_at(std::string_view option, std::uint64_t k) {
    return detail::from_abi(
        detail::ask<scv_string>(&scv_host::option_text, detail::to_abi(option), k));
  }
  static Expr formula_at(std::string_view option, std::uint64_t k) {
    return Expr::adopt(detail::ask<scv_expr>(&scv_host::option_formula, detail::to_abi(option), k));
  }
};

struct Coordinate : Expr {
  std::string name;
  double min, max;
  std::uint32_t role;  ///< SCV_ROLE_SPACE, SCV_ROLE_TIME or SCV_ROLE_PARAMETER
};

/// What equations and conditions have in common.
class Term : public Options {
 public:
  /// A coordinate, field, definition or unknown of the problem.
  Expr lookup(std::string_view name) const {
    return Expr::adopt(detail::ask<scv_expr>(&scv_host::lookup, detail::to_abi(name)));
  }

  std::vector<Coordinate> coordinates() const {
    std::vector<Coordinate> all;
    for (std::uint64_t k = 0; k < detail::ask<std::uint64_t>(&scv_host::coordinate_count); ++k) {
      scv_coordinate c{};
      c.size = sizeof c;
      detail::tell(&scv_host::coordinate, k, &c);
      all.push_back({Expr::adopt(c.value), detail::from_abi(c.name), c.min, c.max, c.role});
    }
    return all;
  }

  std::vector<Coordinate> space() const {
    std::vector<Coordinate> spatial;
    for (const Coordinate& c : coordinates()) {
      if (c.role == SCV_ROLE_SPACE) spatial.push_back(c);
    }
    return spatial;
  }

  /// The only spatial coordinate, whatever its name.
  Coordinate line() const {
    const std::vector<Coordinate> spatial = space();
    if (spatial.size() == 1) return spatial.front();
    throw std::invalid_argument("it needs one spatial coordinate, and the domain has " +
                                std::to_string(spatial.size()) + ".");
  }

  Coordinate coordinate(std::string_view name) const {
    std::string known;
    for (const Coordinate& c : coordinates()) {
      if (c.name == name) return c;
      known += (known.empty() ? "" : ", ") + c.name;
    }
    throw std::invalid_argument("no coordinate \"" + std::string(name) + "\". The domain has " +
                                known + ".");
  }

  bool has_time() const {
    for (const Coordinate& c : coordinates()) {
      if (c.role == SCV_ROLE_TIME) return true;
    }
    return false;
  }

  Coordinate time() const {
    for (const Coordinate& c : coordinates()) {
      if (c.role == SCV_ROLE_TIME) return c;
    }
    throw std::invalid_argument("it needs a time. Add t to the domain, or name one as \"time\".");
  }

  /// Asks for `value` to be zero.
  void residual(std::string_view name, Expr value) {
    detail::tell(&scv_host::add_residual, detail::to_abi(name), value.handle());
  }
};

class Equation : public Term {
 public:
  Expr field(std::string_view name) { return add_field(name, 0); }
  Expr complex_field(std::string_view name) { return add_field(name, 1); }

  /// Names `value` for the user's formulas, data and outputs.
  Expr define(std::string_view name, Expr value) {
    detail::tell(&scv_host::add_definition, detail::to_abi(name), value.handle());
    return value;
  }

 private:
  static Expr add_field(std::string_view name, std::uint32_t is_complex) {
    return Expr::adopt(
        detail::ask<scv_expr>(&scv_host::add_field, detail::to_abi(name), is_complex));
  }
};

class Condition : public Term {
 public:
  std::vector<Named> fields() const {
    std::vector<Named> all;
    for (std::uint64_t k = 0; k < detail::ask<std::uint64_t>(&scv_host::field_count); ++k) {
      const std::string name = detail::from_abi(detail::ask<scv_string>(&scv_host::field_name, k));
      all.push_back({name, lookup(name)});
    }
    return all;
  }

  /// The highest derivative of `field` along a coordinate in the equation.
  std::size_t order(Expr field, Expr along) const {
    return detail::ask<std::uint64_t>(&scv_host::order, field.handle(), along.handle());
  }

  /// Joins the two faces of a coordinate: in the network itself if `exact`, and otherwise by the
  /// residuals that this condition adds on the lower face.
  void periodic(Expr along, bool exact) {
    detail::tell(&scv_host::make_periodic, along.handle(), std::uint32_t{exact});
  }
};

class Activation : public Options {
 public:
  /// A trained number, one for each neuron (for each part of one, if the activation is split).
  Expr parameter(std::string_view name, double initial) {
    return Expr::adopt(
        detail::ask<scv_expr>(&scv_host::add_parameter, detail::to_abi(name), initial));
  }
};

/// A request for points in the unit cube.
class Sampler : public Options {
 public:
  explicit Sampler(const scv_sampling& request) : request_(request) {}

  std::size_t dimension() const { return request_.dimension; }
  std::size_t count() const { return request_.count; }
  std::uint64_t round() const { return request_.round; }
  Random random() const { return {request_.seed, request_.round}; }
  double& at(std::size_t point, std::size_t axis) {
    return request_.points[point * dimension() + axis];
  }

  /// For a fixed sequence, once written: from round 1 on, shifts it at random and wraps it around.
  void shift_later_rounds() {
    if (round() == 0) return;
    Random numbers = random();
    for (std::size_t axis = 0; axis < dimension(); ++axis) {
      const double shift = numbers.uniform();
      for (std::size_t point = 0; point < count(); ++point) {
        double& x = at(point, axis);
        x += x + shift < 1 ? shift : shift - 1;
      }
    }
  }

 private:
  const scv_sampling& request_;
};

/// A request to choose `count` of the candidates, given the size of the residual at each.
class Selection : public Options {
 public:
  explicit Selection(const scv_selection& request) : request_(request) {}

  std::size_t candidates() const { return request_.candidates; }
  std::size_t count() const { return request_.count; }
  std::uint64_t round() const { return request_.round; }
  Random random() const { return {request_.seed, request_.round}; }
  double residual(std::size_t candidate) const { return request_.residuals[candidate]; }
  void choose(std::size_t slot, std::size_t candidate) { request_.chosen[slot] = candidate; }

 private:
  const scv_selection& request_;
};

/// One point at which a function is wanted, and which of its derivatives.
class Arguments {
 public:
  Arguments(const scv_evaluation& request, std::size_t point) : request_(request), point_(point) {}

  double operator[](std::size_t argument) const { return request_.arguments[argument][point_]; }
  /// How often to differentiate by an argument.
  int order(std::size_t argument) const { return static_cast<int>(request_.orders[argument]); }

 private:
  const scv_evaluation& request_;
  std::size_t point_;
};

}  // namespace scv
