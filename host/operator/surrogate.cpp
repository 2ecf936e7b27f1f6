#include "host/operator/surrogate.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "host/base/error.hpp"
#include "host/base/json_text.hpp"
#include "host/model/description.hpp"
#include "host/model/model_file.hpp"

namespace scvhost {

NLOHMANN_JSON_SERIALIZE_ENUM(OperatorType,
                             {{OperatorType::cono, "cono"}, {OperatorType::fno, "fno"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Architecture, type, width, modes, layers, unet, fractional,
                                   alias_free, bias)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GridAxis, points, first, step, periodic)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Moments, mean, deviation)

namespace {

using Json = nlohmann::json;

bool fits(const Moments& moments, const ArrayLayout& layout) {
  return moments.mean.size() == layout.channel_count() &&
         moments.deviation.size() == layout.channel_count() &&
         std::ranges::min(moments.deviation) > 0;
}

bool is_possible(const GridAxis& axis) {
  const double extent = axis.step * static_cast<double>(axis.points);
  return axis.points >= 2 && axis.first >= 0 && axis.first < 1 && extent > 0.25 && extent <= 2;
}

void require_fit(const Surrogate& surrogate) {
  const auto& [type, width, modes, layers, unet, fractional, alias_free, bias] =
      surrogate.architecture;
  const FieldGrid& grid = surrogate.grid;
  bool holds = width > 0 && width <= most_operator_width && layers <= most_operator_layers &&
               unet <= most_unet_levels && (grid.size() == 1 || grid.size() == 2) &&
               modes.size() == grid.size() && surrogate.input_grid.size() == grid.size() &&
               fits(surrogate.input, surrogate.layout.input) &&
               fits(surrogate.output, surrogate.layout.output) &&
               surrogate.fields().mean.size() == surrogate.output.mean.size() &&
               value_count({value_count(shape_of(grid)), surrogate.frames_out}) > 0 &&
               (type == OperatorType::cono || surrogate.activation.parts.size() == 1);
  for (std::size_t k = 0; holds && k < grid.size(); ++k) {
    holds = is_possible(grid[k]) && is_possible(surrogate.input_grid[k]) && modes[k] > 0 &&
            modes[k] <= grid[k].points && (!fractional || grid[k].points <= most_fractional_points);
  }
  if (!holds) throw InputError("the parts of its operator do not fit each other.");
}

}  // namespace

void save_surrogate(const std::filesystem::path& file, const Surrogate& surrogate,
                    const Checkpoint& checkpoint) {
  const Json json = {{"architecture", surrogate.architecture},
                     {"activation", Json::parse(describe_activation(surrogate.activation))},
                     {"layout", Json::parse(layout_json(surrogate.layout))},
                     {"input_grid", surrogate.input_grid},
                     {"grid", surrogate.grid},
                     {"frames_out", surrogate.frames_out},
                     {"trajectory", surrogate.is_trajectory},
                     {"input", surrogate.input},
                     {"output", surrogate.output},
                     {"plugins", surrogate.plugins}};
  save_operator(file, json_text(json), surrogate.parameters, checkpoint);
}

std::optional<Surrogate> load_surrogate(const std::filesystem::path& file) {
  std::optional<Surrogate> loaded;
  load_operator(file, [&](const std::string& description, std::vector<double> parameters) {
    if (parameters.empty()) throw InputError("the operator has no parameters.");
    const Json json = Json::parse(description);
    const auto graph = std::make_shared<Graph>();
    loaded = {json.at("architecture"),
              graph,
              parse_activation(json.at("activation").dump(), *graph),
              parse_layout(json.at("layout").dump()),
              json.at("input_grid"),
              json.at("grid"),
              json.at("frames_out"),
              json.at("trajectory"),
              json.at("input"),
              json.at("output"),
              json.at("plugins"),
              std::move(parameters)};
    require_fit(*loaded);
  });
  return loaded;
}

}  // namespace scvhost
