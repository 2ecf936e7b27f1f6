#include "host/report/comparison.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "host/base/error.hpp"
#include "host/base/json_text.hpp"
#include "host/io/atomic_file.hpp"
#include "host/io/csv_writer.hpp"
#include "host/io/table.hpp"
#include "host/report/result.hpp"

namespace scvhost {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

/// Not an object if the run has left none.
Json read_result(const fs::path& run) {
  return Json::parse(read_text(run / "result.json"), nullptr, /*allow_exceptions=*/false);
}

/// JSON has null for what is not finite.
double number(const Json& json) { return json.is_number() ? json.get<double>() : std::nan(""); }

/// The columns of history.csv among `wanted`; none if it is missing or the run diverged.
Json read_curves(const fs::path& run, const Names& wanted) {
  Json curves = Json::object();
  try {
    const Table table = read_table({run / "history.csv"}, {{"step", "seconds"}, wanted});
    for (std::size_t c = 0; c < table.names.size(); ++c) curves[table.names[c]] = table.columns[c];
  } catch (const InputError&) {
    return Json::object();
  }
  return curves;
}

void add_if_new(Names& names, const std::string& name) {
  if (!position_of(name, names)) names.push_back(name);
}

}  // namespace

std::string Variant::label() const {
  Names parts;
  for (const auto& [name, value] : choices) {
    if (name == "name") return value;
    parts.push_back(fmt::format("{}={}", name, value));
  }
  return parts.empty() ? "no changes" : fmt::format("{}", fmt::join(parts, ", "));
}

std::string plan_text(const std::vector<Variant>& variants, const Names& fingerprints) {
  Json plan = Json::array();
  for (const auto& [choices, folder] : variants) {
    Json settings = Json::object();
    for (const auto& [name, value] : choices) settings[name] = value;
    plan.push_back(
        {{"folder", folder}, {"settings", settings}, {"fingerprint", fingerprints[plan.size()]}});
  }
  return json_text(plan, 2) + "\n";
}

bool is_finished(const fs::path& run) {
  const Json result = read_result(run);
  return result.is_object() && result.at("status") != "interrupted";
}

void record_failure(const fs::path& run, const std::string& message) {
  // The failure may be that nothing can be written here. It has been logged, and the sweep goes on.
  std::error_code ignored;
  create_directories(run, ignored);
  std::ofstream(run / failure_file) << message;
}

Comparison::Comparison(fs::path sweep, std::vector<Variant> variants)
    : sweep_(std::move(sweep)), variants_(std::move(variants)) {
  for (const Variant& variant : variants_) runs_.push_back(read_run(sweep_ / variant.folder));
}

Comparison::Run Comparison::read_run(const fs::path& folder) {
  if (exists(folder / failure_file)) return {"failed", {read_text(folder / failure_file)}};
  const Json result = read_result(folder);
  if (!result.is_object()) return {"not run"};

  Run run{result.at("status").get<std::string>(), result.at("doubts").get<Names>()};
  const auto add = [&](const std::string& name, double value, std::string_view brief = "") {
    run.figures.push_back({name, value, fmt::format(fmt::runtime(brief), value)});
  };
  double steps = 0;
  for (const Json& stage : result.value("stages", Json::array()))
    steps += number(stage.at("steps"));
  add("seconds", number(result.at("seconds")), "{:.1f}");
  add("steps", steps, "{:.0f}");
  add("parameters", number(result.at("network").at("parameters")), "{:.0f}");
  double worst = 0;
  for (const Json& residual : result.at("relative_residuals")) {
    if (!std::isnan(worst) && !(number(residual) <= worst)) worst = number(residual);
  }
  if (!result.at("relative_residuals").empty()) add("residual", worst, "{:.2e}");
  for (const auto& [name, norms] : result.at("errors").items()) {
    add("error." + name, number(norms.at("relative_l2")), "{:.2e}");
    add("mse." + name, number(norms.at("mse")));
    add("max_error." + name, number(norms.at("max")));
  }
  for (const auto& [name, value] : result.at("unknowns").items())
    add("unknown." + name, number(value), "{:.7g}");
  for (const auto& [name, value] : result.at("residuals").items())
    add("residual." + name, number(value));
  return run;
}

bool Comparison::is_all_ok() const {
  return std::ranges::all_of(runs_, [](const Run& run) { return run.status == "ok"; });
}

std::vector<Names> Comparison::rows(bool in_brief) const {
  Names keys;
  Names figures;
  for (std::size_t r = 0; r < runs_.size(); ++r) {
    for (const Variant::Choice& choice : variants_[r].choices) add_if_new(keys, choice.name);
    for (const Figure& figure : runs_[r].figures) {
      if (!in_brief || !figure.brief.empty()) add_if_new(figures, figure.name);
    }
  }
  const std::size_t status = 1 + keys.size();
  std::vector<Names> rows{{"run"}};
  rows[0].insert(rows[0].end(), keys.begin(), keys.end());
  rows[0].emplace_back("status");
  rows[0].insert(rows[0].end(), figures.begin(), figures.end());
  for (std::size_t r = 0; r < runs_.size(); ++r) {
    Names& row = rows.emplace_back(rows[0].size());
    row[0] = in_brief ? std::to_string(r + 1) : variants_[r].folder;
    for (const auto& [name, value] : variants_[r].choices)
      row[1 + *position_of(name, keys)] = value;
    row[status] = runs_[r].status;
    for (const auto& [name, value, brief] : runs_[r].figures) {
      if (const auto column = position_of(name, figures))
        row[status + 1 + *column] = in_brief ? brief : fmt::format("{}", value);
    }
  }
  return rows;
}

std::string Comparison::summary() const {
  std::string text = aligned(rows(true));
  for (std::size_t r = 0; r < runs_.size(); ++r) {
    for (const std::string& remark : runs_[r].remarks)
      text += fmt::format("\nRun {}, {}: {}\n", r + 1, runs_[r].status, remark);
  }
  return text;
}

std::string Comparison::csv() const {
  std::ostringstream text;
  for (const Names& row : rows(false)) write_csv_header(text, row);
  return text.str();
}

std::string Comparison::page(const Heading& heading) const {
  Json data = {
      {"title", heading.title}, {"description", heading.description}, {"table", rows(true)}};
  for (std::size_t r = 0; r < runs_.size(); ++r) {
    const fs::path folder = sweep_ / variants_[r].folder;
    Json figures = Json::object();
    Names curves{"loss"};
    for (const Figure& figure : runs_[r].figures) {
      figures[figure.name] = figure.value;
      if (figure.name.starts_with("error.")) curves.push_back(figure.name);
    }
    data["runs"].push_back({{"label", variants_[r].label()},
                            {"folder", variants_[r].folder},
                            {"has_report", exists(folder / "report.html")},
                            {"status", runs_[r].status},
                            {"remarks", runs_[r].remarks},
                            {"figures", figures},
                            {"history", read_curves(folder, curves)}});
  }
  return html_page(PageKind::sweep, json_text(data));
}

}  // namespace scvhost
