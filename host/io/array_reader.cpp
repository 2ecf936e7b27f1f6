#include "host/io/array_reader.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "host/base/error.hpp"
#include "host/io/cells.hpp"
#include "host/io/grid.hpp"

namespace scvhost {
namespace {

/// An array, or a part such as U[:,0,:].
struct Part {
  std::string name;
  const Array* array;
  std::vector<std::optional<std::size_t>> fixed;  ///< For each axis, its index or nothing for all.
};

Part whole(const Array& array) {
  return {array.name, &array, decltype(Part::fixed)(array.shape.size())};
}

/// `name` is like "U[:,0]", or "psi[:,0].re".
Part part_named(const std::string& name, const Arrays& arrays) {
  const std::size_t open = name.find('[');
  const std::size_t close = std::min(name.find(']', open), name.size() - 1);
  const std::string array_name = name.substr(0, open) + name.substr(close + 1);
  const Array& array = arrays[find_name("array", array_name, names_of(arrays))];
  if (!array.fault.empty()) throw InputError("array {}: {}", array_name, array.fault);
  Cells indices;
  split_cells(std::string_view(name).substr(open + 1, close - open - 1), Delimiter::comma, indices);

  Part part{name, &array};
  bool fits = indices.size() == array.shape.size();
  for (std::size_t axis = 0; fits && axis < indices.size(); ++axis) {
    const auto index = part.fixed.emplace_back(parse_index(indices[axis]));
    fits = index ? *index < array.shape[axis] : indices[axis] == ":";
  }
  if (fits) return part;
  throw InputError(R"("{}" is no part of an array of shape {}. Give each axis ":" or an index.)",
                   name, shape_text(array.shape));
}

/// The columns "0", "1", ... of an array without a name. Bare points need no `columns`: they have
/// the coordinates in order.
std::vector<Part> numbered_columns(const Array& array, Wanted& wanted, bool mapped) {
  const bool matrix = array.shape.size() == 2;
  const std::size_t width = matrix ? array.shape[1] : 1;
  if (array.shape.size() > 2 || width > longest_row_bytes) {
    throw InputError("the shape is {}, not points x columns. Save a grid as NPZ, with its axes.",
                     shape_text(array.shape));
  }
  if (!mapped) {
    if (width != wanted.size() || !wanted.back().needed) {
      throw InputError("the shape is {}, and {}", shape_text(array.shape), ask_for_indices(wanted));
    }
    for (std::size_t c = 0; c < width; ++c) wanted[c].in_file = std::to_string(c);
  }
  std::vector parts(width, whole(array));
  for (std::size_t c = 0; c < width; ++c) {
    parts[c].name = std::to_string(c);
    if (matrix) parts[c].fixed[1] = c;
  }
  return parts;
}

/// All that a name in `wanted` can refer to.
std::vector<Part> parts_of(const Arrays& arrays, Wanted& wanted, bool mapped) {
  if (arrays.size() == 1 && arrays[0].name.empty()) {
    return numbered_columns(arrays[0], wanted, mapped);
  }
  std::vector<Part> parts;
  for (const Array& array : arrays) parts.push_back(whole(array));
  for (WantedColumn& column : wanted) {
    std::string& name = column.in_file;
    if (name.starts_with('/')) name.erase(0, 1);  // An HDF5 path from the root.
    if (!name.contains('[') || position_of(name, names_of(parts))) continue;
    parts.push_back(part_named(name, arrays));
  }
  return parts;
}

/// Where the values of a part lie among those of its array, without axes of length 1.
Strides strides_of(const Part& part) {
  const ArrayShape& shape = part.array->shape;
  if (value_count(shape) == 0) throw InputError("the array \"{}\" is empty.", part.name);
  const ArrayShape steps = steps_of(shape, part.array->column_major);
  Strides strides;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (part.fixed[axis]) {
      strides.offset += *part.fixed[axis] * steps[axis];
    } else if (shape[axis] > 1) {
      strides.lengths.push_back(shape[axis]);
      strides.steps.push_back(steps[axis]);
    }
  }
  return strides;
}

/// The names of the axes that strides_of keeps, if the file names them.
Names dimensions_of(const Part& part) {
  Names names;
  for (std::size_t axis = 0; axis < part.array->dimensions.size(); ++axis) {
    if (!part.fixed[axis] && part.array->shape[axis] > 1) {
      names.push_back(part.array->dimensions[axis]);
    }
  }
  return names;
}

class ArrayRows final : public Rows {
 public:
  ArrayRows(const Arrays& arrays, const TableSource& source, const TableRequest& request) {
    Wanted wanted = wanted_columns(source, request);
    const std::vector<Part> parts = parts_of(arrays, wanted, !source.columns.empty());
    match_ = match_columns(wanted, names_of(parts), "array");

    std::vector<GridColumn> shapes;
    for (std::size_t c = 0; c < match_.names.size(); ++c) {
      const Part& part = parts[match_.positions[c]];
      columns_.push_back({part.name, strides_of(part), values_of(*part.array)});
      shapes.push_back({match_.names[c], columns_[c].strides.lengths, c < request.required.size(),
                        dimensions_of(part)});
      if (match_.units[c].empty()) match_.units[c] = part.array->unit();
    }
    for (const std::size_t position : match_.positions) {
      std::erase(match_.ignored, parts[position].array->name);
    }
    grid_ = find_grid(shapes, source.axes);
    point_.resize(grid_.shape.size());
    const std::size_t count = value_count(grid_.shape);
    slice_ = parse_rows(source.rows, [&] { return count; });
    slice_.stop = std::min(slice_.stop, count);
  }

  const ColumnMatch& match() const override { return match_; }

  bool next(std::span<double> row) override {
    if (slice_.start >= slice_.stop) return false;
    std::size_t rest = std::exchange(slice_.start, slice_.start + slice_.step);
    for (std::size_t axis = point_.size(); axis-- > 0; rest /= grid_.shape[axis]) {
      point_[axis] = rest % grid_.shape[axis];
    }
    for (std::size_t c = 0; c < row.size(); ++c) {
      const Strides& strides = columns_[c].strides;
      std::size_t at = strides.offset;
      for (std::size_t k = 0; k < strides.steps.size(); ++k) {
        at += strides.steps[k] * point_[grid_.axes_of[c][k]];
      }
      row[c] = (*columns_[c].values)[at];
    }
    return true;
  }

  std::string place(std::size_t column) const override {
    std::vector<std::size_t> indices;
    for (const std::size_t axis : grid_.axes_of[column]) indices.push_back(point_[axis]);
    return fmt::format("array {}, element {}", columns_[column].name, indices);
  }

 private:
  struct StridedColumn {
    std::string name;
    Strides strides;
    const Column* values;
  };

  /// Reads an array once, however many of its parts are used.
  const Column* values_of(const Array& array) {
    try {
      if (!values_.contains(array.name)) values_[array.name] = array.read();
    } catch (const InputError& error) {
      if (array.name.empty()) throw;
      throw InputError("array {}: {}", array.name, error.what());
    }
    return &values_[array.name];
  }

  ColumnMatch match_;
  std::map<std::string, Column> values_;
  std::vector<StridedColumn> columns_;
  TableGrid grid_;
  RowSlice slice_;                  ///< What is left of it.
  std::vector<std::size_t> point_;  ///< The latest row's index along each axis.
};

}  // namespace

std::unique_ptr<Rows> open_arrays(const Arrays& arrays, const TableSource& source,
                                  const TableRequest& request) {
  return std::make_unique<ArrayRows>(arrays, source, request);
}

}  // namespace scvhost
