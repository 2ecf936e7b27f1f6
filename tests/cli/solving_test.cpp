// Each way of stating or solving a problem reaches a known solution.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/cli/program.hpp"

namespace scvhost {
namespace {

using doctest::Approx;

constexpr double loose = 1e-2;

std::string observations_of_wave() {
  std::string table = "x,u\n";
  for (int n = 0; n <= 40; ++n) table += fmt::format("{},{}\n", n / 20.0, std::sin(n / 10.0));
  return table;
}

TEST_CASE_FIXTURE(Project, "each choice of network, sampler and optimizer counts, and solves") {
  CHECK(error_of(run(wave, "plain"), "u") < loose);
  std::vector<Columns> seen{weights("plain")};
  for (const char* setting :
       {"seed=1", "network.activation=cgelu", "network.type=real", "network.embedding=fourier",
        "network.imaginary_residual=true", "sampling.sampler=sobol", "sampling.adaptive=null",
        "equation.sampling.sampler=grid", "precision=float32", "auto=false",
        R"(train={"type": "ssbroyden", "steps": 300})",
        R"(train=[{"type": "adam", "steps": 100, "lr": 0.01}, {"type": "lbfgs", "steps": 400}])"}) {
    INFO(std::string(setting));
    const std::string out = std::to_string(seen.size());
    CHECK(error_of(run(wave, out, {setting}), "u") < loose);
    CHECK(std::ranges::count(seen, weights(out)) == 0);
    seen.push_back(weights(out));
  }
}

TEST_CASE_FIXTURE(Project, "the same seed, threads and steps give the same bits") {
  for (const char* out : {"a", "b"}) run(heat, out, {"threads=2", "stop.steps=12"});
  CHECK(weights("a") == weights("b"));
}

TEST_CASE_FIXTURE(Project, "both engines take the same steps, in both precisions") {
  for (const auto& [precision, tolerance] : {std::pair("float64", 1e-9), {"float32", 1e-3}}) {
    for (const std::string engine : {"simd", "torch"}) {
      const Entry found = run(heat, engine + precision,
                              {"engine=" + engine, fmt::format("precision={}", precision),
                               R"(train={"type": "lbfgs", "steps": 4})"});
      CHECK(found["engine"].text() == engine);
    }
    const Column simd = weights(fmt::format("simd{}", precision))[0];
    const Column torch = weights(fmt::format("torch{}", precision))[0];
    for (std::size_t k = 0; k < simd.size(); ++k) CHECK(std::abs(simd[k] - torch[k]) < tolerance);
  }
}

TEST_CASE_FIXTURE(Project, "each stopping rule ends a run, and is named") {
  for (const auto& [rule, limit] :
       std::vector<std::pair<std::string, std::string>>{{"residual", "0.05"},
                                                        {"gradient_norm", "0.05"},
                                                        {"loss_change", "1e-4"},
                                                        {"steps", "7"}}) {
    const Entry found = run(wave, rule, {fmt::format("stop.{}={}", rule, limit)});
    CHECK(found["stop_reason"].text() == rule);
    CHECK(steps_of(found) > 1);
    CHECK(steps_of(found) < 60);
  }
  CHECK(steps_of(result("steps")) == 7);
}

TEST_CASE_FIXTURE(Project, "an unknown constant is identified, or held at its bound") {
  write("u.csv", observations_of_wave());
  const auto identified = [&](const std::string& out, const std::string& unknown) {
    return run(wave, out,
               {"unknowns.a=" + unknown, "equation.source=a*sin(2*x)",
                "data.file=u.csv"})["unknowns"]["a"]
        .number();
  };
  CHECK(identified("free", R"({"guess": 0})") == Approx(4).epsilon(loose));
  CHECK(identified("above", R"({"guess": 2, "min": 1})") == Approx(4).epsilon(loose));
  const double held = identified("held", R"({"guess": 2, "min": 1, "max": 3})");
  CHECK((held > 2.5 && held <= 3));
}

TEST_CASE_FIXTURE(Project, "an unknown field is identified, and predicted with no data file") {
  write("u.csv", observations_of_wave());
  run(wave, "out",
      {R"(unknowns.q={"of": ["x"]})", "equation.source=q", "data.file=u.csv", "train.0.steps=100"});
  remove(folder / "u.csv");
  CHECK(predict("out", "x\n0.8\n", {"q"})[0][0] == Approx(4 * std::sin(1.6)).epsilon(0.03));
}

TEST_CASE_FIXTURE(Project, "one model covers a range of a parameter") {
  run(wave, "out",
      {"parameters.a=[1, 2]", "equation.source=a", "conditions.0.values.u=0", "reference=null",
       "sampling.points=200"});
  const Column u = predict("out", "a,x\n1.1,1\n1.9,1\n", {"u"})[0];
  CHECK(u[0] == Approx(0.55).epsilon(loose));
  CHECK(u[1] == Approx(0.95).epsilon(loose));
}

TEST_CASE_FIXTURE(Project, "a periodic condition holds exactly, or by penalty") {
  for (const bool exact : {true, false}) {
    const std::string out = fmt::format("{}", exact);
    const Entry found = run(
        heat, out,
        {"conditions.0.values.u=sin(x + 1)", "reference.values.u=exp(-t)*sin(x + 1)",
         fmt::format(R"(conditions.1={{"type": "periodic", "along": "x", "exact": {}}})", exact)});
    CHECK(error_of(found, "u") < 3 * loose);
    const Column slope = predict(out, fmt::format("x,t\n0,0.5\n{},0.5\n", 2 * std::numbers::pi),
                                 {"s"}, {"s=u_x"})[0];
    CHECK((std::abs(slope[0] - slope[1]) < 1e-12) == exact);
  }
}

TEST_CASE_FIXTURE(Project, "an ansatz holds exactly, and regions meet at their interface") {
  const Entry found =
      run(wave, "ansatz", {"conditions=[]", "ansatz.u=x*sin(4)/2 + x*(2 - x)*net(u)"});
  CHECK(error_of(found, "u") < loose);
  CHECK(predict("ansatz", "x\n0\n", {"u"})[0][0] == 0);

  const Names settings{"reference.values.u=x/k", "network.hidden=[3]", "sampling.points=32",
                       R"(train={"type": "lm", "steps": 40})"};
  CHECK(error_of(run(layered, "layers", settings), "u") < loose);
}

TEST_CASE_FIXTURE(Project, "a complex field is solved by a complex or a real network") {
  const std::string spiral = R"j({"domain": {"t": [0, 2]},
    "equation": {"type": "formula", "complex_fields": "z", "residuals": "z_t = i*z"},
    "conditions": [{"type": "initial", "values": {"z": 1}}],
    "network": {"hidden": [5]}, "sampling": {"points": 64}, "train": {"type": "lm", "steps": 40}})j";
  for (const std::string type : {"complex", "real"}) {
    run(spiral, type, {"network.type=" + type});
    const Columns z = predict(type, "t\n1\n", {"z.re", "z.im"});
    CHECK(std::hypot(z[0][0] - std::cos(1), z[1][0] - std::sin(1)) < loose);
  }
}

}  // namespace
}  // namespace scvhost
