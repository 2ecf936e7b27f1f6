#include "host/dataset/layout.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "host/base/json_text.hpp"
#include "host/dataset/source.hpp"
#include "host/manifest/entry.hpp"

namespace scvhost {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const ArrayLayout& layout) {
  return {{"keys", layout.keys},
          {"axes", layout.axes},
          {"channels", layout.channels},
          {"channel_names", layout.channel_names}};
}

ArrayLayout array_layout(const Entry& entry) {
  ArrayLayout layout{
      entry["keys"].texts(), entry["axes"].texts(), {}, entry["channel_names"].texts()};
  entry.blame([&] { check_axes(layout.axes); });
  const std::size_t most = position_of("channel", layout.axes) ? most_channels : 1;
  for (const Entry& item : entry["channels"].items())
    layout.channels.push_back(item.count(1, most));
  const std::size_t names = layout.channel_names.size();
  if (layout.keys.empty() || layout.channels.size() != layout.keys.size() ||
      !position_of("sample", layout.axes) || (names > 0 && names != layout.channel_count())) {
    entry.fail("the keys, axes and channels do not fit together.");
  }
  return layout;
}

}  // namespace

std::size_t ArrayLayout::channel_count() const {
  return std::reduce(channels.begin(), channels.end());
}

std::string layout_json(const DataLayout& layout) {
  const Json json{{"input", json_of(layout.input)},
                  {"output", json_of(layout.output)},
                  {"grid", placement_names[static_cast<std::size_t>(layout.placement)]},
                  {"periodic", layout.periodic},
                  {"frames_in", layout.frames_in},
                  {"first_frame", layout.first_frame},
                  {"frame_stride", layout.frame_stride}};
  return json_text(json);
}

DataLayout parse_layout(std::string_view json) {
  const Entry entry = parse_manifest(json, "the layout of the model's data");
  return {array_layout(entry["input"]),
          array_layout(entry["output"]),
          static_cast<GridPlacement>(entry["grid"].choice("grid", placement_names)),
          entry["periodic"].flag(),
          entry["frames_in"].count(1, most_frames),
          entry["first_frame"].count(0, most_frames),
          entry["frame_stride"].count(1, most_frames)};
}

}  // namespace scvhost
