#include "host/report/run_page.hpp"

#include <boost/beast/core/detail/base64.hpp>
#include <nlohmann/json.hpp>

#include "host/base/json_text.hpp"

namespace scvhost {
namespace {

using Json = nlohmann::ordered_json;

/// Single precision in base64, which is ample for a picture and a third the size of digits.
std::string packed(const Column& column) {
  namespace base64 = boost::beast::detail::base64;
  const std::vector<float> numbers(column.begin(), column.end());
  const std::size_t bytes = numbers.size() * sizeof(float);
  std::string text(base64::encoded_size(bytes), '\0');
  base64::encode(text.data(), numbers.data(), bytes);
  return text;
}

Json packed(const Columns& columns) {
  Json list = Json::array();
  for (const Column& column : columns) list.push_back(packed(column));
  return list;
}

Json described(const RunReport::Quantity& quantity) {
  Json json = {{"name", quantity.name}, {"values", packed(quantity.values)}};
  if (const auto& deviation = quantity.deviation) {
    json["deviation"] = {{"errors", packed(deviation->errors)},
                         {"points", packed(deviation->points)},
                         {"values", packed(deviation->values)},
                         {"is_shifted", deviation->is_shifted}};
  }
  return json;
}

}  // namespace

std::string run_page(const RunReport& report) {
  Json data = {{"title", report.heading.title},   {"description", report.heading.description},
               {"understood", report.understood}, {"result", Json::parse(to_json(report.result))},
               {"velocity", report.velocity},     {"expected", Json::array()},
               {"terms", Json::array()}};
  for (std::size_t k = 0; k < report.coordinates.size(); ++k) {
    const auto& [name, is_space] = report.coordinates[k];
    data["coordinates"].push_back(
        {{"name", name}, {"is_space", is_space}, {"ticks", report.lattice.ticks[k]}});
  }
  for (const RunReport::Quantity& quantity : report.quantities)
    data["quantities"].push_back(described(quantity));
  for (std::size_t c = 0; c < report.history.size(); ++c)
    data["history"].push_back({{"name", report.history_names[c]}, {"values", report.history[c]}});
  for (const auto& [name, value] : report.expected_unknowns)
    data["expected"].push_back({{"name", name}, {"value", value}});
  for (const auto& [name, count, points] : report.terms)
    data["terms"].push_back({{"name", name}, {"count", count}, {"points", packed(points)}});
  return html_page(PageKind::run, json_text(data));
}

}  // namespace scvhost
