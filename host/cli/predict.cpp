#include <spdlog/spdlog.h>

#include <cmath>
#include <fstream>
#include <iostream>

#include "host/base/error.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/run_files.hpp"
#include "host/dataset/prediction.hpp"
#include "host/engine/device.hpp"
#include "host/io/atomic_file.hpp"
#include "host/io/csv_writer.hpp"
#include "host/io/table.hpp"
#include "host/model/model_file.hpp"
#include "host/operator/forecasts.hpp"
#include "host/pinn/predictor.hpp"
#include "host/plugin/functions.hpp"

namespace scvhost {
namespace {

/// Most models call none, so a plugin that cannot be loaded does not stop a prediction.
Callables installed_functions() {
  try {
    return functions_of(Registry::installed());
  } catch (const InputError& error) {
    spdlog::warn("warning: going on without plugins. {}", error.what());
    return {};
  }
}

std::vector<NamedFormula> formulas_for(const Model& model, const Names& added) {
  std::vector<NamedFormula> formulas = as_formulas(model.columns);
  for (const std::string& text : added) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == text.npos)
      throw PlacedError("--add " + text, "expected NAME=FORMULA.");
    const std::string name = text.substr(0, text.find_last_not_of(' ', equals - 1) + 1);
    if (position_of(name, names_of(formulas)) ||
        position_of(name, names_of(model.domain.coordinates))) {
      throw PlacedError("--add " + text, fmt::format("there is already a column \"{}\".", name));
    }
    formulas.push_back({name, text.substr(equals + 1)});
  }
  return formulas;
}

/// The predictions for `rows`, and NaN for the other points.
Columns predict_rows(const Predictor& predictor, const Columns& points,
                     const std::vector<std::size_t>& rows) {
  if (rows.size() == row_count(points)) return predictor(points);
  const Columns some = predictor(take_rows(points, rows));
  Columns all(some.size(), Column(row_count(points), std::nan("")));
  for (std::size_t c = 0; c < all.size(); ++c) {
    for (std::size_t n = 0; n < rows.size(); ++n) all[c][rows[n]] = some[c][n];
  }
  return all;
}

void write_predictions(const Model& model, const Predictor& predictor,
                       const PredictArguments& arguments, std::ostream& out) {
  const Names coordinates = names_of(model.domain.coordinates);
  std::size_t rows = 0;
  std::size_t outside = 0;
  std::string first_outside;
  stream_table({arguments.points}, {coordinates}, [&](Table&& piece) {
    Table table = std::move(piece);
    std::vector<std::size_t> answered;
    for (std::size_t n = 0; n < row_count(table.columns); ++n) {
      const bool is_inside = is_covered(model, table.columns, n);
      if (!is_inside && outside++ == 0) first_outside = model.domain.describe(table.columns, n);
      if (is_inside || arguments.extrapolate) answered.push_back(n);
    }
    if (rows == 0) {
      table.names.append_range(predictor.columns());
      write_csv_header(out, table.names);
    }
    rows += row_count(table.columns);
    std::ranges::move(predict_rows(predictor, table.columns, answered),
                      std::back_inserter(table.columns));
    write_csv_rows(out, table.columns);
    if (!out.flush())
      throw InputError("the predictions cannot be written: {}.", std::strerror(errno));
  });
  if (outside == 0) return;
  spdlog::warn(
      "warning: {} of {} points are outside the domain or after the last window, {}. The first is "
      "{}.",
      outside, rows,
      arguments.extrapolate ? "where the model means nothing" : "and get NaN without --extrapolate",
      first_outside);
}

void predict_solution(const Model& model, const PredictArguments& arguments) {
  const Predictor predictor(model, formulas_for(model, arguments.added));
  if (!arguments.out) return write_predictions(model, predictor, arguments, std::cout);
  replace_file(*arguments.out, [&](const std::filesystem::path& temporary) {
    std::ofstream stream(temporary, std::ios::binary);
    write_predictions(model, predictor, arguments, stream);
  });
}

void predict_fields(const Surrogate& surrogate, const PredictArguments& arguments) {
  if (!arguments.added.empty()) throw PlacedError("--add", "an operator has no formulas.");
  if (!arguments.out)
    throw InputError("an operator gives arrays, so name a file for them: --out fields.h5");
  const std::string device = choose_device("auto");
  const EngineOptions engine{device == "cpu" ? Backend::simd : Backend::torch, Precision::float32,
                             device};
  const Samples inputs = read_inputs(arguments.points, surrogate.layout);
  write_outputs(*arguments.out, surrogate.layout, forecasts_of(surrogate, inputs, engine));
}

}  // namespace

ExitStatus predict_command(const PredictArguments& arguments) {
  const std::filesystem::path file = model_file_of(arguments.run);
  const std::string status = status_of_run(file);
  if (const auto& out = arguments.out) {
    if (std::error_code ignored; equivalent(*out, arguments.points, ignored)) {
      throw PlacedError(out->string(),
                        "this is an input, and would be overwritten. Choose another name.");
    }
    refuse_to_replace(*out, file);
  }
  if (const std::optional<Surrogate> surrogate = load_surrogate(file)) {
    predict_fields(*surrogate, arguments);
  } else {
    predict_solution(load_model(file, installed_functions()), arguments);
  }
  if (status == "ok") return done;
  spdlog::warn("These values are not to be trusted: the run of {} is {}.", file.string(), status);
  return untrusted;
}

}  // namespace scvhost
