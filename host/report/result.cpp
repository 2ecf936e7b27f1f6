#include "host/report/result.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "host/base/json_text.hpp"

namespace scvhost {
namespace {

std::string short_number(double value) { return fmt::format("{:.2e}", value); }

}  // namespace

std::string to_json(const RunResult& result) {
  using Json = nlohmann::ordered_json;
  Json json = {{"status", result.status},
               {"stop_reason", result.stop_reason},
               {"doubts", result.doubts},
               {"notes", result.notes},
               {"seconds", result.seconds},
               {"engine", result.engine},
               {"device", result.device},
               {"network",
                {{"hidden", result.hidden},
                 {"parameters", result.parameters},
                 {"windows", result.windows}}}};
  for (const char* key :
       {"residuals", "relative_residuals", "unknowns", "standard_errors", "errors"})
    json[key] = Json::object();
  for (const auto& [name, residual, relative] : result.terms) {
    json["residuals"][name] = residual;
    json["relative_residuals"][name] = relative;
  }
  for (const auto& [name, value] : result.unknowns) json["unknowns"][name] = value;
  for (std::size_t k = 0; k < result.standard_errors.size(); ++k) {
    json["standard_errors"][result.unknowns[k].name] = result.standard_errors[k];
  }
  json["drift"] = result.drift;
  for (const auto& [name, relative_l2, mse, max] : result.errors) {
    json["errors"][name] = {{"relative_l2", relative_l2}, {"mse", mse}, {"max", max}};
  }
  for (const auto& [type, steps, evaluations, seconds] : result.stages) {
    json["stages"].push_back(
        {{"type", type}, {"steps", steps}, {"evaluations", evaluations}, {"seconds", seconds}});
  }
  return json_text(json, 2) + "\n";
}

std::string summary(const RunResult& result) {
  Names stages;
  for (const RunResult::Stage& stage : result.stages)
    stages.push_back(fmt::format("{} steps of {}", stage.steps, stage.type));
  std::string text = fmt::format(
      "{}: {} in {:.1f} s on {} ({} parameters{}; stop reason: {})\n", result.status,
      listed(stages), result.seconds, result.device, result.parameters,
      result.windows > 1 ? fmt::format(" in {} windows", result.windows) : "", result.stop_reason);
  const auto add_table = [&](const std::vector<Names>& rows) {
    text += rows.size() > 1 ? "\n" + aligned(rows) : "";
  };

  std::vector<Names> rows{{"term", "residual", "relative"}};
  for (const auto& [name, residual, relative] : result.terms)
    rows.push_back({name, short_number(residual), short_number(relative)});
  add_table(rows);
  rows = {{"unknown", "value"}};
  for (const auto& [name, value] : result.unknowns)
    rows.push_back({name, fmt::format("{:.10g}", value)});
  for (std::size_t k = 0; k < result.standard_errors.size(); ++k)
    rows[k + 1].push_back(short_number(result.standard_errors[k]));
  if (!result.standard_errors.empty()) rows[0].emplace_back("standard error");
  add_table(rows);
  rows = {{"error", "relative L2", "max"}};
  for (const RunResult::Error& error : result.errors)
    rows.push_back({error.name, short_number(error.relative_l2), short_number(error.max)});
  add_table(rows);

  for (const std::string& note : result.notes) text += fmt::format("\nNote: {}\n", note);
  for (const std::string& doubt : result.doubts)
    text += fmt::format("\nNot to be trusted: {}\n", doubt);
  return text;
}

std::string aligned(const std::vector<Names>& rows) {
  std::vector<std::size_t> widths;
  for (const Names& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t c = 0; c < row.size(); ++c) widths[c] = std::max(widths[c], row[c].size());
  }
  std::string text;
  for (const Names& row : rows) {
    for (std::size_t c = 0; c < row.size(); ++c)
      text += fmt::format("  {:<{}}", row[c], c + 1 < row.size() ? widths[c] : 0);
    text += '\n';
  }
  return text;
}

}  // namespace scvhost
