#include <cmath>

#include "host/model/description.hpp"
#include "host/model/model_file.hpp"
#include "host/pinn/approximation.hpp"
#include "host/pinn/predictor.hpp"
#include "host/pinn/solver.hpp"
#include "tests/io/scratch.hpp"
#include "tests/refusal.hpp"

namespace scvhost {
namespace {

using doctest::Contains;

const std::filesystem::path here = SCV_SOURCE_DIR "/tests/model";

const Columns points{{0.1, 0.7, 1.9}, {-0.9, 0.2, 0.8}, {1, 1.5, 2}};

Columns predicted(const Model& model) {
  return Predictor(model, as_formulas(model.columns))(points);
}

struct Saved : Scratch {
  Saved() {
    save_model(
        file, model,
        {{"what it is of", "ok"}, {{"m", {{2, 1}, {3, 4}}}, {"s", {{}, {5}}}, {"e", {{0}, {}}}}});
  }

  Solver solver{read_manifest(here / "everything.json")};
  Model model = solver.model(false);
  std::filesystem::path file = folder / "model.h5";
};

TEST_CASE_FIXTURE(Saved, "a model and its checkpoint come back as they were saved") {
  const Model loaded = load_model(file);
  CHECK(loaded.columns == Names{"u", "psi", "q", "flux"});
  CHECK(loaded.plugins == model.plugins);
  CHECK(predicted(loaded) == predicted(model));
  CHECK(identified_constants(loaded) == std::vector{2.0});
  CHECK(!loaded.domain.holds({{1}, {-0.5}, {1}}, 0));

  const Checkpoint checkpoint = load_checkpoint(file);
  CHECK(checkpoint.fingerprint == "what it is of");
  CHECK(checkpoint.arrays.at("m").shape == std::vector<std::size_t>{2, 1});
  CHECK(checkpoint.arrays.at("m").values == Column{3, 4});
  CHECK(checkpoint.arrays.at("s").shape.empty());
  CHECK(checkpoint.arrays.at("e").values.empty());
}

TEST_CASE_FIXTURE(Saved, "faults: a model that is not finite is never saved") {
  const std::string before = bytes_of(file);
  model.windows[0].parameters[3] = std::nan("");
  CHECK(refusal_of([&] { save_model(file, model, {}); }) == Contains("not finite"));
  CHECK(bytes_of(file) == before);
}

TEST_CASE_FIXTURE(Saved, "faults: a damaged model file is refused, or else gives the same model") {
  const std::string whole = bytes_of(file);
  for (std::size_t size = 0; size < whole.size(); size += whole.size() / 20) {
    CHECK(refusal_of([&] { load_model(write("cut.h5", whole.substr(0, size))); }) ==
          Contains("cut.h5: this is not a whole model file"));
  }
  const std::string description = describe_model(load_model(file));
  int refusals = 0;
  for (std::size_t k = 0; k < whole.size(); k += k < 2000 ? 7 : 61) {
    CAPTURE(k);
    std::string bytes = whole;
    bytes[k] = static_cast<char>(~bytes[k]);
    const doctest::String message = refusal_of([&] {
      const Model loaded = load_model(write("flipped.h5", bytes));
      CHECK(loaded.windows[0].parameters == model.windows[0].parameters);
      CHECK(describe_model(loaded) == description);
    });
    refusals += message == "accepted" ? 0 : 1;
  }
  CHECK(refusals > 100);
  CHECK(refusal_of([&] { load_model(folder / "none.h5"); }) == Contains("no such file"));
  CHECK(refusal_of([] { load_model(SCV_SOURCE_DIR "/tests/io/arrays/grid.h5"); }) ==
        Contains("not a whole model file"));
}

TEST_CASE_FIXTURE(Saved, "faults: a model whose parts do not fit is refused") {
  const auto after = [&](const auto& change) {
    Model changed = model;
    change(changed.windows[0]);
    save_model(file, changed, {});
    return refusal_of([&] { load_model(file); });
  };
  CHECK(after([](Window& w) { w.parameters.pop_back(); }) == Contains("does not fit its networks"));
  CHECK(after([](Window& w) { w.networks.pop_back(); }) == Contains("a symbol that fits nothing"));
  CHECK(after([](Window& w) { w.networks[0].outputs = 1; }) ==
        Contains("a symbol that fits nothing"));
  CHECK(after([](Window& w) { w.networks[0].hidden[0] = 0; }) == Contains("an impossible size"));
  CHECK(after([](Window& w) { w.networks[0].arguments = 1; }) == Contains("a stray symbol"));
  CHECK(after([](Window& w) { w.constants = 0; }) == Contains("a symbol that fits nothing"));
  CHECK(after([](Window& w) { w.regions.pop_back(); }) == Contains("wrong number of regions"));
}

TEST_CASE("a model of format version 1 always loads, and predicts the same values") {
  const Model model = load_model(here / "version_1.h5");
  const Predictor predictor(model, as_formulas({"u", "psi", "q", "flux", "a"}));
  const Columns found = predictor(read_table({here / "version_1.csv"}, {{"x", "y", "c"}}).columns);
  const Columns expected = read_table({here / "version_1.csv"}, {predictor.columns()}).columns;
  REQUIRE(found.size() == 6);
  for (std::size_t c = 0; c < found.size(); ++c) {
    for (std::size_t n = 0; n < found[c].size(); ++n)
      CHECK(found[c][n] == doctest::Approx(expected[c][n]).epsilon(1e-12));
  }
}

TEST_CASE("the imaginary residual is the linear part of the equation, on the imaginary output") {
  const Solver solver(
      parse_manifest(R"j({"domain": {"x": [0, 2], "t": [0, 1]}, "ansatz": {"u": "net(u)"},
    "equation": {"type": "formula", "fields": "u", "residuals": "u_t + u*u_x + u*(x - u^2) = 3*u_xx + sin(x)"},
    "network": {"hidden": [3], "imaginary_residual": true}, "auto": false, "device": "cpu"})j",
                     "m.json"));
  const Problem& problem = solver.problem();
  const Approximation approximation(problem, solver.settings(), {3}, solver.view().scales);
  Model model = solver.model(false);
  const Expr output =
      symbols_in(Exprs{approximation.lower(problem.fields[0].value.re)}, SymbolKind::network).at(0);
  Graph& graph = *model.windows[0].graph;
  Quantities& quantities = model.windows[0].regions[0];
  quantities["v"] = graph.symbol({SymbolKind::network, 0, "", 1}, copy_into(graph, output->args));
  quantities["derived"] =
      copy_into(graph, approximation.imaginary_residual(problem.terms[0].residuals[0].value.re));
  const Columns values =
      Predictor(model, as_formulas({"derived", "v_t + x*v - 3*v_xx"}))({{0.3, 1.4}, {0.2, 0.9}});
  for (std::size_t n = 0; n < 2; ++n) {
    CHECK(std::abs(values[1][n]) > 1e-3);
    CHECK(values[0][n] == doctest::Approx(values[1][n]).epsilon(1e-12));
  }
}

TEST_CASE("wider layers and other scales carry the same fields") {
  for (const Names& settings : {Names{}, Names{"network.type=real", "network.activation=cgelu"}}) {
    const Solver solver(read_manifest(here / "everything.json", settings));
    Scales scales = solver.view().scales;
    const Approximation narrow(solver.problem(), solver.settings(), {3, 2}, scales);
    for (FieldScale& scale : scales.components) scale = {0.5, 4};
    const Approximation wide(solver.problem(), solver.settings(), {5, 4}, scales);
    Column parameters(narrow.layout.size);
    for (std::size_t k = 0; k < parameters.size(); ++k) parameters[k] = std::sin(k);

    Model model = solver.model(false);
    model.windows = {narrow.window(parameters)};
    const Columns before = predicted(model);
    model.windows = {wide.window(wide.carried_over(narrow, parameters))};
    const Columns after = predicted(model);
    for (std::size_t c = 0; c < before.size(); ++c) {
      for (std::size_t n = 0; n < before[c].size(); ++n)
        CHECK(after[c][n] == doctest::Approx(before[c][n]).epsilon(1e-12));
    }
  }
}

}  // namespace
}  // namespace scvhost
