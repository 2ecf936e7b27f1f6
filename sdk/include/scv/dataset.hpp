// What a data set's two functions work with: one gives a Layout, and the other fills a Sample.
#pragma once

#include <scv/kinds.hpp>
#include <utility>

namespace scv {

struct Axis {
  int points;
  double min, max;
};

enum class Placement : std::uint32_t {
  nodes = SCV_PLACEMENT_NODES,  ///< The first and the last point lie on the ends
  cells = SCV_PLACEMENT_CELLS,  ///< The centres of equal cells
  open = SCV_PLACEMENT_OPEN,    ///< As nodes, with the one on the far end left out
};

struct Grid {
  std::vector<Axis> axes;  ///< x, and perhaps y
  Placement placement;
  bool periodic = false;
};

/// Evenly spaced in time. By default an operator is given `in` of them and predicts the next `out`.
struct Frames {
  int count = 0;
  double first_time = 0, last_time = 0;
  int in = 0, out = 0;
};

/// What every sample looks like. The names are those of the channels.
struct Layout {
  Grid grid;
  std::vector<std::string> inputs, outputs;
  Frames frames;
};

inline Layout steady_pair(Grid grid, std::vector<std::string> inputs,
                          std::vector<std::string> outputs) {
  return {std::move(grid), std::move(inputs), std::move(outputs), {}};
}

inline Layout trajectory(Grid grid, std::vector<std::string> channels, Frames frames) {
  return {std::move(grid), {}, std::move(channels), frames};
}

/// One channel at one time, in the host's buffer.
class Field {
 public:
  Field(float* first, std::size_t columns, std::size_t stride)
      : first_(first), columns_(columns), stride_(stride) {}

  /// At point i along x and j along y.
  void set(std::size_t i, std::size_t j, double value) const {
    first_[(i * columns_ + j) * stride_] = static_cast<float>(value);
  }
  void set(std::size_t i, double value) const { set(i, 0, value); }

 private:
  float* first_;
  std::size_t columns_, stride_;
};

/// A request for one sample.
class Sample : public Options {
 public:
  Sample(const scv_sample& request, Layout layout)
      : request_(request), layout_(std::move(layout)) {}

  const Layout& layout() const { return layout_; }
  int points(std::size_t axis = 0) const { return layout_.grid.axes.at(axis).points; }
  /// The same for the same seed and sample, whatever the options.
  Random random() const { return {request_.seed, request_.number}; }

  Field input(std::size_t channel = 0) const {
    return {request_.input + channel, columns(), layout_.inputs.size()};
  }
  Field output(std::size_t channel = 0) const { return frame(0, channel); }
  Field frame(std::size_t number, std::size_t channel = 0) const {
    const std::size_t channels = layout_.outputs.size();
    const std::size_t size = static_cast<std::size_t>(points()) * columns() * channels;
    return {request_.output + number * size + channel, columns(), channels};
  }

 private:
  std::size_t columns() const {
    return layout_.grid.axes.size() == 2 ? static_cast<std::size_t>(points(1)) : 1;
  }

  const scv_sample& request_;
  Layout layout_;
};

namespace detail {

inline void send_to_host(const Layout& layout) {
  const auto whole = [](int count) { return static_cast<std::uint64_t>(count < 0 ? 0 : count); };
  std::vector<scv_string> inputs, outputs;
  for (const std::string& name : layout.inputs) inputs.push_back(to_abi(name));
  for (const std::string& name : layout.outputs) outputs.push_back(to_abi(name));
  scv_layout sent{};
  sent.size = sizeof sent;
  sent.placement = static_cast<std::uint32_t>(layout.grid.placement);
  sent.periodic = layout.grid.periodic ? 1 : 0;
  sent.axes = static_cast<std::uint32_t>(layout.grid.axes.size());
  for (std::size_t k = 0; k < sent.axes && k < 2; ++k) {
    sent.points[k] = whole(layout.grid.axes[k].points);
    sent.min[k] = layout.grid.axes[k].min;
    sent.max[k] = layout.grid.axes[k].max;
  }
  sent.inputs = inputs.data();
  sent.input_count = inputs.size();
  sent.outputs = outputs.data();
  sent.output_count = outputs.size();
  sent.frames = whole(layout.frames.count);
  sent.frames_in = whole(layout.frames.in);
  sent.frames_out = whole(layout.frames.out);
  sent.first_time = layout.frames.first_time;
  sent.last_time = layout.frames.last_time;
  tell(&scv_host::describe, &sent);
}

}  // namespace detail
}  // namespace scv
