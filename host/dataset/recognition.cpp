#include "host/dataset/recognition.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "host/base/json_text.hpp"
#include "host/io/selection.hpp"

namespace scvhost {
namespace {

using Json = nlohmann::ordered_json;

namespace fs = std::filesystem;

template <typename Value>
using Both = std::array<Value, 2>;

const Both<std::string> side_names{"input", "output"};

struct KnownLayout {
  std::string ending;  ///< Its start. In another format, such plain keys may mean anything.
  Both<std::string> keys;
  Both<Names> axes;  ///< Empty where the file names them
  bool consecutive = false;
};

/// Ours and PDEBench's in HDF5, FNO's in MAT files, and neuraloperator's. Pairs go before
/// trajectories, since FNO's `u` stands alone only without `a`.
const std::vector<KnownLayout>& known_layouts() {
  static const Names line{"sample", "x"};
  static const Names plane{"sample", "x", "y"};
  static const Names line_in_time{"sample", "t", "x"};
  static const Names time_last{"sample", "x", "y", "t"};
  static const Names grouped_line{"sample", "t", "x", "channel"};
  static const Names grouped_plane{"sample", "t", "x", "y", "channel"};
  static const std::vector<KnownLayout> layouts{
      {".h", {"input", "output"}},
      {".h", {"nu", "tensor"}, {plane, {"sample", "channel", "x", "y"}}},
      {".mat", {"coeff", "sol"}, {plane, plane}},
      {".mat", {"a", "u"}, {line, line}},
      {".mat", {"a", "u"}, {plane, time_last}, true},
      {".mat", {"a", "u"}, {time_last, time_last}, true},
      {".pt", {"x", "y"}, {line, line}},
      {".pt", {"x", "y"}, {plane, plane}},
      {".pt", {"x", "y"}, {line, line_in_time}},
      {".h", {"trajectory", "trajectory"}},
      {".h", {"tensor", "tensor"}, {line_in_time, line_in_time}},
      {".h", {"*/data", "*/data"}, {grouped_line, grouped_line}},
      {".h", {"*/data", "*/data"}, {grouped_plane, grouped_plane}},
      {".mat", {"u", "u"}, {time_last, time_last}}};
  return layouts;
}

/// The inputs or the outputs, as far as they are known.
struct Side {
  Contents contents;
  Names keys, axes;

  const Array& first() const { return contents.at(keys.front()); }
};

std::string listing(const Both<Side>& sides) {
  const auto& [input, output] = sides;
  if (input.contents.file == output.contents.file) return input.contents.listing();
  return input.contents.listing() + " " + output.contents.listing();
}

Entry file_entry(const DataBlock& block, std::string_view side) {
  const bool inherited = !block.own["file"] && block[side].is_object() && block[side]["file"];
  if (block.names_file(side) || inherited) return block[side]["file"];
  if (!block["file"]) {
    block.own.fail(R"(the {} has no file. Give "file", or "type" for a plugin.)", side);
  }
  return block["file"];
}

Both<Side> open_sides(const DataBlock& block, const std::optional<fs::path>& generated) {
  Both<Side> sides;
  for (std::size_t s = 0; s < sides.size(); ++s) {
    const bool own_keys = generated && !block.settles(side_names[s]);
    const Entry entry = own_keys ? block.own[side_names[s]] : block[side_names[s]];
    if (entry.is_object()) entry.allow({"file", "key"});
    const fs::path file = generated ? *generated : file_entry(block, side_names[s]).path();
    Side& side = sides[s];
    side.contents = file == sides[0].contents.file ? sides[0].contents : contents_of(file);
    const Entry keys = entry.is_object() ? entry["key"] : entry;
    for (const Entry& key : keys.items()) {
      side.keys.push_back(key.blame([&] { return side.contents.at(key.text()).name; }));
    }
    if (side.keys.empty() && side.contents.arrays.size() == 1) {
      side.keys = {side.contents.arrays[0].name};
    }
  }
  return sides;
}

/// Whether the files hold the layout, with one grid, and it agrees with the keys that were given.
bool holds(const Both<Side>& sides, const KnownLayout& layout) {
  Both<ArrayShape> points;
  for (std::size_t s = 0; s < sides.size(); ++s) {
    const Array* const array = sides[s].contents.find(layout.keys[s]);
    const std::string ending = sides[s].contents.file.extension().string();
    if (array == nullptr ||
        !same_but_for_case(ending.substr(0, layout.ending.size()), layout.ending))
      return false;
    if (!sides[s].keys.empty() && sides[s].keys != Names{layout.keys[s]}) return false;
    if (layout.axes[s].empty()) continue;
    if (array->shape.size() != layout.axes[s].size()) return false;
    points[s] = Source{{}, {*array}, layout.axes[s]}.points();
  }
  return points[0] == points[1];
}

/// The one known layout that the files hold, if there is just one.
const KnownLayout* recognised(const Both<Side>& sides) {
  const KnownLayout* found = nullptr;
  for (const KnownLayout& layout : known_layouts()) {
    if (!holds(sides, layout)) continue;
    if (found == nullptr) found = &layout;
    if (found->keys[1] != layout.keys[1]) return nullptr;
  }
  return found;
}

void find_keys(const DataBlock& block, Both<Side>& sides, const KnownLayout* layout) {
  const auto is_missing = [](const Side& side) { return side.keys.empty(); };
  if (std::ranges::none_of(sides, is_missing)) return;
  if (layout == nullptr) {
    block.own.fail(R"(give "input" and "output", the keys of the arrays, and their "axes". For a )"
                   "trajectory, both keys are the same. {}",
                   listing(sides));
  }
  for (std::size_t s = 0; s < sides.size(); ++s) sides[s].keys = {layout->keys[s]};
}

Names given_axes(const DataBlock& block, std::size_t s) {
  const Entry entry = block["axes"];
  if (entry.is_object()) entry.allow({side_names.begin(), side_names.end()});
  const Entry list = entry.is_object() ? entry[side_names[s]] : entry;
  const Names axes = list.texts();
  if (list) list.blame([&] { check_axes(axes); });
  return axes;
}

/// netCDF's names for the axes, if each is one of ours.
Names axes_from_dimensions(const Array& array) {
  Names axes = array.dimensions;
  std::ranges::replace(axes, std::string("time"), std::string("t"));
  const auto is_ours = [](const std::string& axis) {
    return position_of(axis, axis_names).has_value();
  };
  return std::ranges::all_of(axes, is_ours) && position_of("sample", axes) ? axes : Names{};
}

Names find_axes(const DataBlock& block, const Both<Side>& sides, std::size_t s,
                const KnownLayout* layout) {
  const Array& array = sides[s].first();
  Names given = given_axes(block, s);
  if (!given.empty() && block.settles("axes")) return given;
  Names named =
      at_place(sides[s].contents.file.string(), [&] { return listed_attribute(array, "axes"); });
  if (named.empty()) named = axes_from_dimensions(array);
  if (!named.empty()) return named;
  if (!given.empty()) return given;
  if (layout != nullptr && !layout->axes[s].empty()) return layout->axes[s];
  if (array.shape.size() == 2) return {"sample", "x"};
  block.own["axes"].fail("name the axes of {} in order, each one of {}. {}", title_of(array),
                         axis_names, listing(sides));
}

void record(const Entry& block, const Both<Side>& sides) {
  for (std::size_t s = 0; s < sides.size(); ++s) {
    const Entry entry = block[side_names[s]];
    const std::string& key = sides[s].keys.front();
    if (!key.empty()) (entry.is_object() ? entry["key"] : entry).or_text(key);
  }
  const auto& [input, output] = sides;
  block["axes"].or_json(json_text(input.axes == output.axes
                                      ? Json(input.axes)
                                      : Json{{"input", input.axes}, {"output", output.axes}}));
}

}  // namespace

Sources find_sources(const DataBlock& block, const std::optional<fs::path>& generated) {
  Both<Side> sides = open_sides(block, generated);
  const KnownLayout* const layout = recognised(sides);
  find_keys(block, sides, layout);
  for (std::size_t s = 0; s < sides.size(); ++s) sides[s].axes = find_axes(block, sides, s, layout);

  auto& [input, output] = sides;
  // An initial state is one frame. If more are asked for, they can only come from the outputs.
  const Entry frames_in = block["frames"]["in"];
  if (!block["input"] && !position_of("t", input.axes) && position_of("t", output.axes) &&
      frames_in && frames_in.number() > 1) {
    input = output;
  }
  Sources sources{make_source(input.contents, input.keys, input.axes),
                  make_source(output.contents, output.keys, output.axes),
                  layout != nullptr && layout->consecutive};
  if (!generated && !block.main) record(block.own, sides);
  return sources;
}

}  // namespace scvhost
