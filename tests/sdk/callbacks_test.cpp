// Functions and tables, from a manifest through each engine to a saved model.
#include <fmt/format.h>

#include <cmath>

#include "tests/sdk/workspace.hpp"

namespace scvhost {
namespace {

using doctest::Contains;

/// (k(u) u')' = 0 with k = exp(u/2) as a table, and a source that cancels only at the solution.
struct Conduction : Workspace {
  Conduction() {
    std::string rows = "T,k\n";
    for (int n = -80; n <= 80; ++n) rows += fmt::format("{},{}\n", n / 10.0, std::exp(n / 20.0));
    write("k.csv", rows);
    write("m.json", R"j({"domain": {"x": [0, 1]},
      "tables": {"k": {"file": "k.csv", "of": ["T"]}},
      "define": {"exact": "2*log(1 + (exp(0.5) - 1)*x)", "flux": "k(u)*u_x"},
      "equation": {"type": "poisson", "conductivity": "k(min(max(u, -8), 8))",
                   "reaction": "3*besseli(1, u)", "source": "3*besseli(1, exact)"},
      "conditions": [{"type": "dirichlet", "values": {"u": "x"}}],
      "reference": {"values": {"u": "exact"}}, "outputs": ["flux"],
      "network": {"hidden": [6]}, "sampling": {"points": 100}, "stop": {"steps": 50}})j");
    write("points.csv", "x\n0.3\n");
  }

  double last_prediction(const std::string& command) const {
    const std::string csv = succeeds(command);
    return std::stod(csv.substr(csv.rfind(',') + 1));
  }
};

TEST_CASE_FIXTURE(Conduction, "each engine trains through a table and a function of the field") {
  CHECK(error_of_run("m.json", "simd") < 1e-4);
  CHECK(error_of_run("m.json --set threads=2", "threads") < 1e-4);
  CHECK(error_of_run("m.json --set engine=torch", "torch") < 1e-4);
  CHECK(error_of_run("m.json --set precision=float32", "simd32") < 1e-3);
  CHECK(error_of_run("m.json --set precision=float32 --set engine=torch", "torch32") < 1e-3);
}

TEST_CASE_FIXTURE(Conduction, "a linear table of the point serves as a conductivity") {
  write("line.csv", "x,k\n0,1\n0.3,1.3\n1,2\n");
  write("line.json", R"j({"domain": {"x": [0, 1]},
    "tables": {"k": {"file": "line.csv", "of": ["x"], "interpolation": "linear"}},
    "equation": {"type": "poisson", "conductivity": "k(x)"},
    "conditions": [{"type": "dirichlet", "values": {"u": "x"}}],
    "reference": {"values": {"u": "log(1 + x)/log(2)"}},
    "network": {"hidden": [6]}, "sampling": {"points": 100}, "stop": {"steps": 50}})j");
  CHECK(error_of_run("line.json") < 1e-4);
}

TEST_CASE_FIXTURE(Conduction, "a run that asks for CUDA takes the CPU, and says why") {
  const Transcript run = shell("scvhost run m.json --set device=cuda");
  CHECK(run.status == 0);
  CHECK(run.text() == Contains("Using the CPU, not cuda: each step calls "));
}

TEST_CASE_FIXTURE(Conduction, "a model holds its tables") {
  succeeds("scvhost run m.json --out run && rm k.csv");
  CHECK(last_prediction("scvhost predict run points.csv") ==
        doctest::Approx(2 * (std::exp(0.5) - 1)).epsilon(1e-3));
  CHECK(last_prediction("scvhost predict run points.csv --add 'a=k(x)*besselj(0, 0*x)'") ==
        doctest::Approx(std::exp(0.15)).epsilon(1e-7));
  const Transcript outside = shell("scvhost predict run points.csv --add 'a=k(30*x)'");
  CHECK(outside.status == 2);
  CHECK(outside.text() == Contains(R"(the table "k" has no value at T = 9)"));
}

TEST_CASE_FIXTURE(Conduction,
                  "a solution that leaves its table is not trusted, and the point is named") {
  for (const std::string setting : {"threads=2", "engine=torch"}) {
    const Transcript run = shell(
        "scvhost run m.json --set 'equation.conductivity=k(u)' "
        "--set conditions.0.values.u=20*x --set " +
        setting);
    CHECK(run.status == 1);
    CHECK(run.text() == Contains(R"(the solution leaves the table "k" at x = )"));
  }
}

TEST_CASE_FIXTURE(Conduction, "predict needs a function's plugin only for what calls it") {
  succeeds(R"j(SCV_PLUGIN_PATH="$FIXTURES/released.so" \
    scvhost run m.json --set 'define.flux=twice(x)' --set outputs=[] --out run)j");
  succeeds("scvhost predict run points.csv");
  const std::string predict = "scvhost predict run points.csv --add a=flux";
  CHECK(last_prediction(R"(SCV_PLUGIN_PATH="$FIXTURES/released.so" )" + predict) == 0.6);
  const Transcript missing = shell(predict);
  CHECK(missing.status == 2);
  CHECK(missing.text() ==
        Contains(R"(the model calls the function "twice", and no plugin gives it)"));
}

TEST_CASE_FIXTURE(Conduction, "a table that cannot be read is refused at its place") {
  write("other.csv", "T,conductivity\n0,1\n1,2\n");
  for (const auto& [setting, message] : std::initializer_list<std::pair<std::string, const char*>>{
           {"tables.k.file=other.csv", R"(tables.k: other.csv has no column "k")"},
           {"tables.k.of=[]", "tables.k.of: name the 1 to 4 columns"},
           {"tables.k.interpolation=linear", "of k, which has them up to order 1"},
           {"tables.sin.file=k.csv", R"(tables.sin: the function "sin" is built in)"}}) {
    const Transcript run = shell("scvhost run m.json --set " + setting);
    CHECK(run.status == 2);
    CHECK(run.text() == Contains(message));
  }
}

}  // namespace
}  // namespace scvhost
