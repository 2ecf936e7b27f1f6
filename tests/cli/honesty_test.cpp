// Problems on which a small loss is no proof. Each is solved, or else is not `ok`.
#include <fmt/format.h>

#include <cmath>

#include "tests/cli/program.hpp"

namespace scvhost {
namespace {

using doctest::Approx;
using doctest::Contains;

/// Tests state their problems as settings on top of one of these.
const std::string rod = R"({"domain": {"x": [0, 1]},
  "equation": {"type": "formula", "fields": ["u"], "residuals": ["-u_xx = 1"]},
  "conditions": [{"type": "dirichlet", "values": {"u": 0}}], "stop": {"steps": 40}})";

const std::string disc =
    R"j({"domain": {"x": [-1, 1], "y": [-1, 1]}, "define": {"r": "hypot(x, y)"},
  "geometry": [{"op": "intersect", "type": "ball", "name": "rim", "center": [0, 0], "radius": 1}],
  "equation": {"type": "formula", "fields": ["u"], "residuals": ["laplacian(u) = 0"]},
  "conditions": [{"type": "dirichlet", "on": "rim", "values": {"u": "x"}}],
  "network": {"hidden": [5, 5]}, "stop": {"steps": 30}})j";

const std::string tank = R"({"domain": {"t": [0, 86400]},
  "equation": {"type": "formula", "fields": ["u"], "residuals": ["u_t = -u/30000"]},
  "conditions": [{"type": "initial", "values": {"u": 1}}], "stop": {"steps": 3000}})";

const std::string cooling = R"j({"domain": {"x": [0, 1], "t": [0, 1]},
  "equation": {"type": "formula", "fields": ["u"], "residuals": ["u_t = u_xx/10"]},
  "conditions": [{"type": "dirichlet", "values": {"u": 0}},
                 {"type": "initial", "values": {"u": "sin(pi*x)"}}],
  "network": {"hidden": [5, 5]}, "stop": {"steps": 60}})j";

std::string equation(std::string_view text) { return fmt::format("equation.residuals.0={}", text); }
std::string exact(std::string_view text) { return fmt::format("reference.values.u={}", text); }

struct Verdicts : Project {
  /// Requires a trusted run, and returns the error of u.
  double solved(const std::string& manifest, const Names& settings) {
    const Exit exit = attempt(manifest, out(), settings);
    REQUIRE_MESSAGE(exit.status == 0, exit.out, exit.log);
    return error_of(last(), "u");
  }

  /// Requires an untrusted run, and returns its doubts.
  doctest::String doubted(const std::string& manifest, const Names& settings) {
    const Exit exit = attempt(manifest, out(), settings);
    REQUIRE_MESSAGE(exit.status == 1, exit.out, exit.log);
    return exit.out;
  }

  Entry last() const { return result(std::to_string(runs)); }
  std::string out() { return std::to_string(++runs); }

  int runs = 0;
};

TEST_CASE_FIXTURE(Verdicts, "in one dimension, a gap has two ends") {
  const std::string gap = R"(geometry={"op": "subtract", "type": "box", "min": 0.4, "max": 0.6})";
  CHECK(solved(rod, {gap, exact("where(x < 0.5, x*(0.4 - x), (x - 0.6)*(1 - x))/2")}) < 1e-5);

  const std::string shape = "sin(pi*where(x < 0.5, x, x - 0.6)/0.4)";
  CHECK(solved(cooling, {gap, "domain.t=[0, 0.2]", "conditions.1.values.u=" + shape,
                         exact(shape + "*exp(-t*(pi/0.4)^2/10)")}) < 1e-3);
}

TEST_CASE_FIXTURE(Verdicts, "in one dimension, a layer has two interfaces") {
  const std::string core =
      R"({"name": "core", "type": "box", "min": 0.4, "max": 0.6, "define": {"k": 0.1}})";
  const std::string skin =
      R"({"name": "skin", "type": "box", "min": 0.6, "max": 0.8, "define": {"k": 0.5}})";
  const auto wall = [](const std::string& layers, const char* names, const std::string& profile) {
    return Names{"define.k=1", "regions=[" + layers + "]", exact(profile),
                 fmt::format(R"j(conditions=[{{"type": "dirichlet", "values": {{"u": "x"}}}},
                   {{"type": "interface", "on": {}, "continuous": ["u", "k*dn(u)"]}}])j",
                             names),
                 equation("d(k*u_x, x) = 0")};
  };
  const std::string three = "x + 9*min(max(x - 0.4, 0), 0.2)";
  const auto with_k = [](std::string manifest) {
    return manifest.insert(1, R"("define": {"k": 1},)");
  };
  CHECK(solved(with_k(rod), wall(core, R"("core")", "(" + three + ")/2.8")) < 1e-5);
  CHECK(solved(with_k(rod), wall(core + "," + skin, R"(["core", "skin"])",
                                 "(" + three + " + min(max(x - 0.6, 0), 0.2))/3")) < 1e-5);

  Names family = wall(core, R"("core")", "(x + (1/c - 1)*min(max(x - 0.4, 0), 0.2))/(0.8 + 0.2/c)");
  family.insert(family.end(),
                {"parameters.c=[0.2, 0.4]", "regions.0.define.k=c", "network.hidden=[5, 5]"});
  CHECK(solved(with_k(rod), family) < 1e-3);
}

TEST_CASE_FIXTURE(Verdicts, "in one dimension, a thin foil takes its share of the difference") {
  const std::string wall = R"j({"domain": {"x": [0, 1]}, "define": {"k": 1},
    "regions": {"name": "foil", "type": "box", "min": 0.4, "max": 0.401, "define": {"k": 0.001}},
    "equation": {"type": "poisson", "conductivity": "k"},
    "conditions": [{"type": "dirichlet", "values": {"u": "x"}},
                   {"type": "interface", "on": "foil", "continuous": ["u", "k*dn(u)"]}]})j";
  CHECK(solved(wall, {exact("(x + 999*min(max(x - 0.4, 0), 0.001))/1.999"), "stop.steps=200"}) <
        1e-5);
}

TEST_CASE_FIXTURE(Verdicts, "a pulse is found behind a gate, in ramps and in a capacity") {
  CHECK(solved(tank, {equation("u_t = -where(1000 < t < 1001 and u > 300, u - 300, 0)"),
                      "conditions.0.values.u=500",
                      exact("300 + 200*exp(-min(max(t - 1000, 0), 1))")}) < 1e-3);
  CHECK(solved(tank,
               {equation("u_t = max(t - 5000, 0) - 2*max(t - 5001, 0) + max(t - 5002, 0)"),
                exact("1 + min(max(t - 5000, 0), 1)^2/2 + (1 - min(max(5002 - t, 0), 1)^2)/2")}) <
        1e-3);
  CHECK(
      solved(
          tank,
          {equation("(1 + t/2e4)*where(5000 < t < 5001, 1e-5, 1)*u_t = 1"),
           exact(
               "1 + 2e4*log(1 + t/2e4) + 99999*2e4*log((2e4 + min(max(t, 5000), 5001))/25000)")}) <
      1e-3);

  // Pulses that change nothing get no windows.
  CHECK(solved(tank, {equation("u_t = -u/30000 + 1e-9*(sin(t/300) > 0.9999)"),
                      exact("exp(-t/30000)"), "stop.steps=40"}) < 1e-4);
  CHECK(last()["network"]["windows"].number() == 1);
}

TEST_CASE_FIXTURE(Verdicts, "an activation with no curvature cannot pass for a solution") {
  const std::string flat = "network.activation=crelu";
  CHECK(doubted(rod, {flat, equation("u_xx = 0"), R"(conditions=[
          {"type": "dirichlet", "on": "x_min", "values": {"u": 0}},
          {"type": "neumann", "on": "x_max", "values": {"u": 1}},
          {"type": "dirichlet", "at": {"x": 0.5}, "values": {"u": -1}}])"}) == Contains("a kink"));
  CHECK(doubted(disc, {flat, "conditions.0.values.u=x*y"}) == Contains("u has a kink at x = "));
}

TEST_CASE_FIXTURE(Verdicts, "without auto, a network that saturates is not trusted") {
  const Names fin{"auto=false", "domain.x=[0, 0.03]", R"(equation={"type": "poisson"})"};
  Names plate = fin;
  plate.insert(plate.end(), {"domain.y=[0, 0.0005]", "equation.conductivity=200", R"(conditions=[
      {"type": "dirichlet", "on": "x_min", "values": {"u": 358}},
      {"type": "neumann", "on": ["y_min", "x_max"], "values": {"u": 0}},
      {"type": "robin", "on": "y_max", "field": "u", "a": 50, "b": 200, "value": 14900}])",
                             exact("298 + 60*cosh(sqrt(500)*(0.03 - x))/cosh(sqrt(500)*0.03)")});
  Names line = fin;
  line.insert(line.end(), {"equation.reaction=500*(u - 298)", R"(conditions=[
      {"type": "dirichlet", "on": "x_min", "values": {"u": 358}},
      {"type": "neumann", "on": "x_max", "values": {"u": 0}}])",
                           plate.back()});
  for (const Names& settings : {plate, line}) {
    const Entry found = run(rod, out(), settings);
    CHECK((found["status"].text() == "untrusted" || error_of(found, "u") < 1e-4));
  }
}

TEST_CASE_FIXTURE(Verdicts, "constants of which only the ratios count are not determined") {
  std::string ring = "t,u\n";
  std::string probes = "x,t,u\n";
  for (int n = 1; n < 20; ++n) {
    const double noise = n % 2 == 0 ? 0.003 : -0.003;
    ring += fmt::format("{},{}\n", n / 10.0, std::exp(-n / 10.0) + noise);
    probes += fmt::format("{},0.5,{}\n", n / 20.0, 0.61050 * std::sin(0.15708 * n) + noise);
  }
  write("ring.csv", ring);
  write("probes.csv", probes);
  const Names in_time{"domain.t=[0, 2]", "data.file=ring.csv", "stop.steps=100"};
  const auto with = [](Names settings, const Names& more) {
    settings.append_range(more);
    return settings;
  };

  CHECK(
      doubted(tank, with(in_time, {R"(unknowns={"m": 2, "c": 1})", equation("m*u_t + c*u = 0")})) ==
      Contains("m and c can change together"));
  CHECK(doubted(cooling, {"data.file=probes.csv", R"(unknowns={"c": 2, "k": 1})",
                          equation("c*u_t = k*u_xx")}) == Contains("c and k can change together"));
  CHECK(doubted(cooling,
                {"data.file=probes.csv", "unknowns.k=1", equation("k*(u_t - u_xx/10) = 0")}) ==
        Contains("it only multiplies whole residuals"));

  // A force of known size fixes the scale, however short it is.
  const Names blow =
      with(in_time, {R"(unknowns={"m": 2, "c": 1})", equation("m*u_t + c*u = t < 1e-4")});
  CHECK(scvhost(with_settings({"check", write("tank.json", tank)}, blow)).out !=
        Contains("untrusted"));

  // One that is zero is determined.
  CHECK(solved(tank, with(in_time, {"unknowns.q=0", equation("u_t = q - u"), exact("exp(-t)")})) <
        1e-2);
  CHECK(std::abs(last()["unknowns"]["q"].number()) < 5e-3);
  CHECK(solved(cooling, {"data.file=probes.csv", "unknowns.q=0", equation("u_t = u_xx/10 + q"),
                         exact("exp(-pi^2*t/10)*sin(pi*x)")}) < 1e-2);
  CHECK(std::abs(last()["unknowns"]["q"].number()) < 5e-3);
}

TEST_CASE_FIXTURE(Verdicts, "a short pulse gets a window of its own") {
  const std::string dosed =
      "exp(-t/30000) + 10000*(exp(-max(t - 28803, 0)/30000) - "
      "exp(-max(t - 28800, 0)/30000))";
  CHECK(solved(tank, {equation("u_t = -u/30000 + where(28800 < t < 28803, 1/3, 0)"),
                      exact(dosed)}) < 1e-5);
  CHECK(solved(tank, {equation("u_t = -u/30000 + (t > 28800)/3 - (t > 28803)/3"), exact(dosed)}) <
        1e-5);
  CHECK(solved(tank, {equation("u_t = exp(-(t - 5000)^2)/sqrt(pi)"), "conditions.0.values.u=0",
                      exact("(1 + erf(t - 5000))/2")}) < 1e-5);
  CHECK(solved(cooling, {equation("u_t = u_xx/10 + sin(pi*x)*where(0.3 < t < 0.30001, 1e5, 0)"),
                         exact("sin(pi*x)*(exp(-pi^2*t/10) + (t > 0.3)*exp(-pi^2*(t - 0.3)/10))"),
                         R"(stop={"residual": 1e-4, "steps": 1000})"}) < 1e-3);
  CHECK(doubted(tank, {equation("u_t = -u/30000 + where(28800 < t < 28803, 1/3, 0)"), "windows=1",
                       "stop.steps=30"}) == Contains("(t from 28800 to 28803) is not resolved"));
}

TEST_CASE_FIXTURE(Verdicts, "a narrow feature that is not resolved is not trusted") {
  const Contains unresolved("is not resolved");
  CHECK(doubted(rod, {equation("-u_xx = 1 + where(abs(x - 0.3) < 1e-6, 1e4, 0)")}) == unresolved);
  CHECK(doubted(rod, {equation("-u_xx = where(abs(x - 0.3) < 1e-6, 1e-5, 0)")}) == unresolved);
  CHECK(doubted(rod, {equation("(1 + 2*x)*where(0.4 < x < 0.40001, 1e-5, 1)*u_x = 1"),
                      "conditions.0.on=x_min"}) == unresolved);
  CHECK(doubted(disc, {equation("-laplacian(u) = 1e9*exp(-(r/2e-5)^2)")}) == unresolved);
  CHECK(doubted(disc, {equation("-laplacian(u) = 5e5*(abs(r - 0.5) < 1e-6)")}) == unresolved);
  CHECK(doubted(disc, {"conditions.0.values.u=x + 1e5*(abs(atan2(y, x)) < 1e-5)"}) == unresolved);

  const std::string with_well = R"(geometry=[
      {"op": "intersect", "type": "ball", "name": "rim", "center": [0, 0], "radius": 1},
      {"op": "subtract", "type": "ball", "name": "well", "center": [0, 0], "radius": 1e-4}])";
  CHECK(doubted(disc,
                {with_well, R"(conditions=[{"type": "neumann", "on": "well", "values": {"u": 1e3}},
                         {"type": "dirichlet", "on": "rim", "values": {"u": "x"}}])"}) ==
        Contains(R"(of the shape "well")"));
  CHECK(solved(disc, {with_well, "conditions.0.on=boundary", exact("x")}) < 1e-4);
}

TEST_CASE_FIXTURE(Verdicts, "only the solution has to stay in a table") {
  write("k.csv", "u,k\n300,1\n350,2\n400,3\n");
  const std::string profile = "250 + 50*sqrt(1 + 8*x)";  // From one end of the table to the other
  Names settings{R"(tables.k={"file": "k.csv", "of": "u"})", "conditions.0.values.u=" + profile,
                 R"j(equation={"type": "poisson", "conductivity": "k(u)"})j", exact(profile)};
  CHECK(solved(rod, settings) < 1e-6);
  const Columns k =
      predict("1", "x\n0\n1\n", {"ends", "beyond"}, {"ends=k(u)", "beyond=k(u + 50)"});
  CHECK((k[0][0] == Approx(1) && k[0][1] == Approx(3)));
  CHECK((k[1][0] == Approx(2) && std::isnan(k[1][1])));

  Names plate = settings;
  plate.insert(plate.end(), {"domain.y=[0, 1]", "network.hidden=[5, 5]"});
  CHECK(solved(rod, plate) < 1e-4);

  CHECK(doubted(rod, {settings[0], "ansatz.u=k(300 + 1000*x + net(u))"}) ==
        Contains("the solution leaves the table"));
  settings.emplace_back("equation.source=3000");
  CHECK(doubted(rod, settings) == Contains(R"(the solution leaves the table "k")"));
}

TEST_CASE_FIXTURE(Verdicts, "many windows of a long formula do not fill the graph") {
  // The sum is 1/2 - 1/402, in a form that does not simplify.
  const std::string rate = "sum(n, 1, 400, (u^2 + n)/((u^2 + n)*(n + 1)*(n + 2)))*u";
  const Names windows{"windows=20",
                      R"(train={"type": "lm", "steps": 200})",
                      "stop={}",
                      "network.hidden=[3]",
                      "sampling.points=24",
                      "domain.t=[0, 2]"};
  Names line = windows;
  line.insert(line.end(), {equation("u_t = -" + rate), exact("exp(-t*(1/2 - 1/402))")});
  Names family = line;
  family.insert(family.end(), {"parameters.c=[1, 1.1]", "conditions.0.values.u=c",
                               exact("c*exp(-t*(1/2 - 1/402))")});
  for (const Names& settings : {line, family}) {
    const Entry found = run(tank, out(), settings);
    CHECK(found["network"]["windows"].number() == 20);
    CHECK(error_of(found, "u") < 1e-2);
  }
}

}  // namespace
}  // namespace scvhost
