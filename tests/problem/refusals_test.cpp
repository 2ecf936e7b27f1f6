#include "tests/problem/problems.hpp"

namespace scvhost {
namespace {

struct Case {
  const std::string& manifest;
  Names settings;
  const char* message = "accepted";
};

void expect(const std::vector<Case>& cases) {
  for (const Case& each : cases) {
    INFO(listed(each.settings));
    CHECK(refused(each.manifest, each.settings) == doctest::Contains(each.message));
  }
}

const std::string ball =
    R"(geometry=[{"op": "subtract", "type": "ball", "center": [0.5, 0.5], "radius": 0.2}])";

TEST_CASE("faults in the domain and the geometry") {
  expect({
      {square, {"domain={}"}, "domain: give the coordinates' ranges"},
      {square, {"domain.x=[1, 0]"}, "domain.x: expected [min, max], with min < max."},
      {square, {"domain.x=[-1e308, 1e308]"}, "domain.x: "},
      {square, {"domain.y=[-1e308, 1]"}, "domain: the face x_min is too large or too small"},
      {square, {"domain.y=[0, 1e-200]", "domain.z=[0, 1e-200]"}, "the face x_min is too large or"},
      {square, {"domain.pi=[0, 1]"}, "domain: "},
      {square, {"parameters.x=[0, 1]"}, "twice"},
      {square, {"time=z"}, "time: no coordinate \"z\""},
      {square, {ball, "geometry.0.type=bal"}, "Did you mean \"ball\"?"},
      {square, {ball, "geometry.0.op=cut"}, "geometry[0].op: no op \"cut\""},
      {square, {ball, "geometry.0.center=[0]"}, "geometry[0]: "},
      {square, {ball, "geometry.0.radius=5"}, "geometry: "},
      {layers, {"regions.0.name=rest"}, "the name \"rest\" is taken"},
      {layers, {"regions.0.define.c=1"}, "no top-level definition \"c\""},
      {layers, {"regions.0.min=[2, 2]", "regions.0.max=[3, 3]"}, "regions"},
  });
}

TEST_CASE("faults in names and formulas") {
  expect({
      {square,
       {"equation=poison"},
       R"(equation.type: no equation "poison". Did you mean "poisson"?)"},
      {square, {"equation.sorce=1"}, "Did you mean \"source\"?"},
      {square, {"equation=burgers"}, "needs the option \"viscosity\""},
      {square, {"equation.source=2x"}, "equation.source: "},
      {square, {R"(define={"a": "b", "b": "a"})"}, "define."},
      {square, {R"(define={"u": 1})"}, "twice"},
      {square, {R"(define={"unused": "nonsense"})"}, "define.unused: "},
      {square, {"conditions.0.values.v=0"}, "\"v\""},
      {square, {"outputs=w"}, "outputs: "},
      {square, {R"j(define={"flux": "dn(u)"})j", "outputs=flux"}, "exists on faces only"},
      {heat, {"equation.residuals=x = t"}, "holds no field and no unknown"},
      {heat, {"equation.residuals=u_t = u_xx + i"}, "no field can cancel its imaginary part"},
      {heat, {"equation.residuals=u_t < u_xx"}, "comparison"},
      {heat, {"equation.residuals=u_t = u_xxxxx"}, "order"},
      {heat, {"equation.residuals=u_t = dn(u)"}, "exist on the faces in space only"},
      {heat, {"ansatz.v=net(u)"}, "ansatz.v: no field \"v\""},
      {heat, {"ansatz.u=x*u"}, "write net(u)"},
      {heat, {"ansatz.u=net(x)"}, "the argument of net must be a field"},
      {heat, {"ansatz.u=i*net(u)"}, "the ansatz of a real field"},
      {heat, {R"(unknowns.a={"min": 1, "max": 0})"}, "min must be below max"},
      {heat, {R"(unknowns.a={"guess": -1, "min": 0})"}, "-1 is outside the bounds"},
      {heat, {R"(unknowns.q={"of": []})"}, "name at least one coordinate"},
      {heat, {R"(unknowns.q={"of": ["x", "x"]})"}, "unknowns.q.of"},
      {heat, {R"(equation.fields=["u", "v"])"}, "no term holds the field v"},
  });
}

TEST_CASE("faults in a term's own keys") {
  expect({
      {square,
       {"conditions.0.on=xmax"},
       R"(conditions[0].on: no face "xmax". Did you mean "x_max"?)"},
      {square, {"conditions.0.at.x=2"}, "2 is outside the domain, where x runs from 0 to 1"},
      {square, {"conditions.0.where=x > 5"}, "conditions[0]: this selects no points"},
      {square, {ball, R"(conditions.0.at={"x": 0.5, "y": 0.5})"}, "this selects no points"},
      {square, {"conditions.0.where=u > 0"}, "not on fields or unknowns"},
      {square, {"conditions.0.weight=u"}, "not on fields or unknowns"},
      {square, {"conditions.0.weight=-1"}, "may not be negative"},
      {square, {"conditions.0.weight.v=1"}, "weight.v: no key"},
      {square, {"conditions.0.scale=0"}, "above 0"},
      {square, {"conditions.0.name=equation"}, "two terms are named \"equation\""},
      {square, {"conditions.0.type=initial"}, "time"},
      {square,
       {R"(conditions={"type": "periodic", "along": "x", "on": "x_min"})"},
       "joins two whole faces"},
      {layers, {"conditions.0.region=tpo"}, "Did you mean \"top\"?"},
      {layers, {"conditions.1.on=null"}, "name the region"},
      {layers, {"conditions.1.where=x < 1"}, "selected by \"on\" alone"},
  });
}

TEST_CASE("limits: coordinates, shapes, regions and points") {
  Names coordinates;
  for (int k = 0; k < 31; ++k) coordinates.push_back(fmt::format("parameters.p{}=[0, 1]", k));
  const auto boxes = [](const std::string& key, int count, const char* more) {
    std::string list = key + "=[";
    for (int k = 0; k < count; ++k) {
      list += fmt::format(R"({{"name": "b{}", "type": "box", "min": [0, 0], "max": [1, 1]{}}},)", k,
                          more);
    }
    list.back() = ']';
    return list;
  };
  expect({
      {square, coordinates, "the limit is 32 coordinates"},
      {square, {boxes("geometry", 201, R"(, "op": "add")")}, "the limit is 200 shapes"},
      {square, {boxes("regions", 17, "")}, "the limit is 16 regions"},
      {square, {"conditions.0.points=1e12"}, "from 1 to 20000000"},
  });
}

TEST_CASE("problems that would train to a wrong answer") {
  expect({
      {heat, {"conditions.0=free"}, "order 1 in time for u, which has 0 initial conditions"},
      {heat,
       {"equation.residuals=u_tt = u_xx"},
       "order 2 in time for u, which has 1 initial condition."},
      {square, {"conditions.0.except=y_max"}, "conditions: the face y_max has no condition"},
      {square, {"conditions.0.where=x < 0.5 or y > 0"}, "% of the face y_min has no condition"},
      {square, {ball, "conditions.0.except=ball1"}, "the face ball1 has no condition"},
      {square,
       {R"(conditions=[{"type": "dirichlet", "values": {"u": 0}},
                   {"type": "dirichlet", "on": "y_max", "values": {"u": 1}}])"},
       "conditions[1]: this asks for 1 at"},
      {layers, {"conditions.1=free"}, "nothing ties the region top to the rest"},
      {square, {"equation.conductivity=where(x < 0.3, 1, 5)"}, "jumps at x = 0.3"},
      {square, {"equation.conductivity=2 + sign(y - 0.5)"}, "under a derivative by y"},
  });
}

const std::string line = R"(domain={"x": [0, 1]})";
const std::string formula = R"(equation={"type": "formula", "fields": ["u"], "residuals": [""]})";
const std::string two_fields = R"(equation.fields=["u", "v"])";
const std::string gap = R"(geometry={"op": "subtract", "type": "box", "min": 0.4, "max": 0.6})";

TEST_CASE("too few equations or conditions are counted") {
  const std::string plate = "equation.residuals=laplacian(laplacian(u)) = 1";
  const std::string chain = R"j(equation.residuals=["laplacian(u) = 1", "laplacian(v) = u"])j";
  const std::string both = R"(conditions.0.values={"u": 1, "v": 0})";
  const std::string twice =
      R"j(conditions={"type": "formula", "residuals": ["u = 0", "dn(u) = 0"]})j";
  const std::string rim =
      R"(geometry={"op": "intersect", "type": "ball", "name": "rim", "center": [0.5, 0.5], "radius": 0.5})";
  expect({
      {heat,
       {R"(domain={"t": [0, 1]})", two_fields, "equation.residuals=u_t = v",
        R"(conditions={"type": "initial", "values": {"u": 1, "v": 0}})"},
       "equation: no equation is left for v"},
      {square, {formula, two_fields, "equation.residuals=u_x + v_y = 0", both}, "is left for v"},
      {square, {line, formula, plate}, "u needs 4 conditions for x from 0 to 1, and has 2"},
      {square,
       {line, formula, plate, R"(conditions=[{"type": "dirichlet", "values": {"u": 0}},
                                             {"type": "dirichlet", "values": {"u": 0}}])"},
       "and has 2"},
      {square, {formula, plate}, "u needs 4 conditions on x_min and x_max, and has 2"},
      {square, {formula, plate, rim}, "u needs 2 conditions on rim, and has 1"},
      {square,
       {line, formula, two_fields, chain},
       "v needs 2 conditions for x from 0 to 1, and has 0"},
      {square, {formula, two_fields, chain, twice}, "v needs 2 conditions on x_min and x_max"},
      {square, {line, gap, "conditions.0.where=x < 0.9"}, "for x from 0.6 to 1, and has 1"},
      {layers, {"conditions.1.continuous=u"}, "between top and rest, u needs 2 quantities"},
  });
  expect({
      {square, {formula, plate, twice}},
      // A plate as two equations, both of whose conditions are on one field.
      {square,
       {formula, two_fields, R"j(equation.residuals=["laplacian(u) = v", "laplacian(v) = 1"])j",
        twice}},
      // A pressure is free by a constant.
      {square, {R"(equation={"type": "navier_stokes", "viscosity": 1})", both}},
      {square, {line, formula, two_fields, R"(equation.residuals=["u_xx = 1", "v_x = u"])"}},
      // An opening at a given pressure, a singular axis, a heater on an interface, a store on a
      // wall.
      {square,
       {R"(equation={"type": "navier_stokes", "viscosity": 1})",
        R"(conditions=[{"type": "dirichlet", "except": "x_max", "values": {"u": "y - y^2", "v": 0}},
                               {"type": "dirichlet", "on": "x_max", "values": {"p": 0}}])"}},
      {square,
       {line, formula, two_fields,
        R"(equation.residuals=["x*u_xx + 2*u_x = x*u", "x*v_xx + 2*v_x = x*u"])",
        R"(conditions=[{"type": "dirichlet", "on": "x_max", "values": {"u": 1, "v": 0}},
                               {"type": "neumann", "on": "x_min", "values": {"u": 0}}])"}},
      {layers, {R"(conditions=[{"type": "dirichlet", "values": {"u": 0}},
                               {"type": "interface", "on": "top", "continuous": "u"},
                               {"type": "formula", "at": {"y": 0.75}, "residuals": "u = x - x^2"}])"}},
      {heat,
       {two_fields,
        R"j(conditions.1={"type": "formula", "residuals": ["v = u", "v_t = -dn(u)"]})j"}},
      // What a flow carries needs no condition on a wall.
      {heat,
       {two_fields, R"(equation.residuals=["u_t = u_xx", "v_t + u*v_x = 0"])",
        "conditions.0.values.v=x"}},
  });
}

TEST_CASE("an eigenproblem needs a norm") {
  const std::string modes = "equation.reaction=-E*u";
  expect({
      {square,
       {line, "unknowns.E=1", modes},
       "every term is met by u = 0, whatever the value of E"},
      {square, {"unknowns.E=1", modes}, "unknowns: every term is met by u = 0"},
      {square,
       {"unknowns.E=1", "equation.reaction=-E*(u - 300)", "conditions.0.values.u=300"},
       "every term is met by u = 300"},
      {square,
       {line, "unknowns.E=1", modes, R"(conditions=[{"type": "dirichlet", "values": {"u": 0}},
          {"type": "dirichlet", "at": {"x": 0.5}, "values": {"u": 1}}])"}},
  });
}

TEST_CASE("sound problems are not refused") {
  expect({
      // A lid and walls that disagree only in the corners; and one value written in two ways.
      {square, {R"(conditions=[{"type": "dirichlet", "except": "y_max", "values": {"u": 0}},
                   {"type": "dirichlet", "on": "y_max", "values": {"u": 1}}])"}},
      {square, {R"j(conditions=[{"type": "dirichlet", "values": {"u": "sin(pi*x)*y"}},
                   {"type": "dirichlet", "on": "x_max", "values": {"u": 0}}])j"}},
      {square, {R"(conditions=[{"type": "dirichlet", "where": "x < 0.5", "values": {"u": 0}},
                   {"type": "dirichlet", "where": "x >= 0.5", "values": {"u": 1}}])"}},
      {square, {R"(conditions=[{"type": "dirichlet", "except": "x_max", "values": {"u": 0}},
                   {"type": "free", "on": "x_max"}])"}},
      {square, {"conditions=[]", "ansatz.u=x*(1 - x)*y*(1 - y)*net(u)"}},
      // A jump that is not differentiated, a kink, and a switch that is continuous.
      {square, {"equation.source=where(x < 0.3, 1, 5)"}},
      {square, {"equation.conductivity=1 + abs(x - 0.3)"}},
      {square, {"equation.conductivity=where(x < 0.3, 1, 0.7 + x)"}},
      // An initial value that the wall contradicts, a final value, and no derivative in space.
      {heat, {"conditions.0.values.u=1"}},
      {heat, {"conditions.0.type=dirichlet", "conditions.0.on=t_max"}},
      {heat,
       {"equation.residuals=u_t = -x*u", R"(conditions={"type": "initial", "values": {"u": 1}})"}},
      {heat, {R"(conditions.0={"type": "periodic", "along": "t"})"}},
      {heat, {R"(conditions.0={"type": "free", "on": "t_min"})"}},
      // A two-point problem in time, and a constraint with no derivative in time.
      {heat,
       {R"(domain={"t": [0, 1]})", "equation.residuals=u_tt = 1",
        R"(conditions={"type": "dirichlet", "on": ["t_min", "t_max"], "values": {"u": 0}})"}},
      {heat, {R"(equation.fields=["u", "v"])", R"(equation.residuals=["u_t = v_x", "v = u_x"])"}},
      // A first-order equation in space takes one condition, and a second one would be wrong.
      {heat,
       {R"(domain={"x": [0, 1]})", "equation.residuals=u_x = u",
        R"(conditions={"type": "dirichlet", "at": {"x": 0}, "values": {"u": 1}})"}},
      {heat,
       {R"(domain={"x": [0, 1]})", "equation.residuals=u_xx = -u",
        R"(conditions={"type": "formula", "on": "x_min", "residuals": ["u = 1", "u_x = 0"]})"}},
  });
}

}  // namespace
}  // namespace scvhost
