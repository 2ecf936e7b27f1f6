#include <spdlog/spdlog.h>

#include <fstream>
#include <iostream>

#include "host/base/error.hpp"
#include "host/cli/commands.hpp"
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

void write_predictions(const Model& model, const Predictor& predictor,
                       const std::filesystem::path& points, std::ostream& out) {
  const Names coordinates = names_of(model.domain.coordinates);
  std::size_t rows = 0;
  std::size_t outside = 0;
  std::string first_outside;
  stream_table({points}, {coordinates}, [&](Table&& piece) {
    Table table = std::move(piece);
    for (std::size_t n = 0; n < row_count(table.columns); ++n) {
      if (!model.domain.holds(table.columns, n) && outside++ == 0)
        first_outside = model.domain.describe(table.columns, n);
    }
    if (rows == 0) {
      table.names.insert(table.names.end(), predictor.columns().begin(), predictor.columns().end());
      write_csv_header(out, table.names);
    }
    rows += row_count(table.columns);
    std::ranges::move(predictor(table.columns), std::back_inserter(table.columns));
    write_csv_rows(out, table.columns);
    if (!out.flush())
      throw InputError("the predictions cannot be written: {}.", std::strerror(errno));
  });
  if (outside > 0) {
    spdlog::warn(
        "warning: {} of {} points are outside the domain, where the model means nothing. The first "
        "is {}.",
        outside, rows, first_outside);
  }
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
  const auto& [run, points, out, added] = arguments;
  const std::filesystem::path file = model_file_of(run);
  std::error_code ignored;
  if (out && (equivalent(*out, points, ignored) || equivalent(*out, file, ignored))) {
    throw PlacedError(out->string(),
                      "this is an input, and would be overwritten. Choose another name.");
  }
  if (const std::optional<Surrogate> surrogate = load_surrogate(file)) {
    predict_fields(*surrogate, arguments);
    return done;
  }
  const Model model = load_model(file, installed_functions());
  const Predictor predictor(model, formulas_for(model, added));
  if (!out) {
    write_predictions(model, predictor, points, std::cout);
    return done;
  }
  replace_file(*out, [&](const std::filesystem::path& temporary) {
    std::ofstream stream(temporary, std::ios::binary);
    write_predictions(model, predictor, arguments.points, stream);
  });
  return done;
}

}  // namespace scvhost
