#include "host/problem/features.hpp"

#include <cmath>
#include <numbers>

#include "host/problem/foci.hpp"
#include "tests/problem/problems.hpp"

namespace scvhost {
namespace {

using doctest::Approx;

std::vector<Feature> features_of(const std::string& source, Names settings = {}) {
  settings.push_back("equation.source=" + source);
  return problem_of(square, settings).features;
}

TEST_CASE("a narrow feature of a formula is found with its edges") {
  const auto strip = features_of("sin(3*y) + 1e6*(0.3 < x < 0.300001)");
  REQUIRE(strip.size() == 1);
  CHECK(strip[0].box[0].min == Approx(0.3).epsilon(1e-12));
  CHECK(strip[0].box[0].max == Approx(0.300001).epsilon(1e-12));
  CHECK(strip[0].box[1].width() == 1);

  const auto spots = features_of("sum(n, 1, 3, n*exp(-((x - n/4)^2 + (y - 0.5)^2)/1e-10))");
  REQUIRE(spots.size() == 3);
  for (const Feature& spot : spots) {
    CHECK(std::abs(std::remainder(spot.box[0].middle(), 0.25)) < 1e-6);
    CHECK(spot.box[1].width() / 8e-5 == Approx(1).epsilon(0.1));
    CHECK(!spot.is_sample);
  }
}

TEST_CASE("a narrow feature is found in a coefficient, in a selector, and along a curve") {
  CHECK(problem_of(square, {"equation.reaction=u*1e6*(abs(y - 0.7) < 1e-7)"}).features.size() == 1);
  CHECK(problem_of(square, {R"(conditions=[{"type": "dirichlet", "values": {"u": 0}},
          {"type": "neumann", "on": "y_max", "where": "abs(x - 0.5) < 1e-3", "values": {"u": 1}}])"})
            .features.size() == 1);
  const auto diagonal = features_of("1e6*(abs(x + y - 0.9) < 1e-6)");
  REQUIRE(!diagonal.empty());
  CHECK(diagonal[0].is_sample);
}

TEST_CASE("what ordinary points see is no feature") {
  for (const char* source : {"sin(40*x)*exp(3*y)", "where(x < 0.3, 1, 50)", "1/x", "tan(pi*x/2)",
                             "sin(x - 0.5)/(x - 0.5)", "1/hypot(x - 0.5, y - 0.5)"}) {
    INFO(std::string(source));
    CHECK(features_of(source).empty());
  }
}

TEST_CASE("the points of a focus stand for their share of the term") {
  const Problem problem = problem_of(
      square,
      {R"(geometry={"op": "subtract", "type": "ball", "center": [0.5, 0.5], "radius": 1e-4})"});
  const Term& equation = problem.terms[0];
  REQUIRE(equation.foci.size() > 5);
  for (const Focus& focus : equation.foci) {
    const auto [points, share] = points_in(problem, equation, focus, 4000, random_unit_points(1));
    const double area = focus.unit[0].width() * focus.unit[1].width() - std::numbers::pi * 1e-8;
    CHECK(share * row_count(points) / area == Approx(1).epsilon(0.05));
    CHECK(focus.unit[0].meets({0.5, 0.5}));
  }
  CHECK(equation.foci[0].unit[0].width() < 2.2e-4);
}

TEST_CASE("a tiny region has points, and one that is too thin to join is refused") {
  const Names wire{
      R"(regions.0={"name": "top", "type": "ball", "center": [0.5, 0.5], "radius": 1e-4})"};
  CHECK(row_count(points_of(problem_of(layers, wire), "equation in top")) == 400);
  CHECK(refused(layers, {"regions.0.min=[0, 0.5]", "regions.0.max=[1, 0.500001]"}) ==
        doctest::Contains("a region must span more than"));
}

}  // namespace
}  // namespace scvhost
