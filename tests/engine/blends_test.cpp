// Which derivatives share a channel. parity_test.cpp shows that the numbers are then right.
#include "host/engine/blends.hpp"

#include <doctest/doctest.h>

namespace scvhost::test {
namespace {

struct Readings {
  Graph graph;
  Exprs point{graph.symbol({SymbolKind::coordinate, 0}), graph.symbol({SymbolKind::coordinate, 1}),
              graph.symbol({SymbolKind::coordinate, 2})};

  Expr u(const Derivative& derivative, std::size_t output = 0) {
    return graph.symbol({SymbolKind::network, 0, "", output, derivative}, point);
  }
  Expr v(const Derivative& derivative) { return u(derivative, 1); }
  Blends blends_of(Exprs residuals) const { return blend_derivatives(residuals).at({0, point}); }
};

const Derivative x{0}, xx{0, 0}, yy{1, 1}, t{2};

}  // namespace

TEST_CASE_FIXTURE(Readings, "the highest derivatives of a sum go into the largest one's channel") {
  Exprs residuals{u(t) + u({}) * u(x) - 0.25 * (u(xx) + 2 * u(yy))};
  const Blends blends = blend_derivatives(residuals).at({0, point});
  REQUIRE(blends.size() == 2);
  CHECK(blends.at(xx).channel == t);
  CHECK(blends.at(xx).share == -0.25);
  CHECK(blends.at(yy).share == -0.5);
  CHECK(residuals[0] == u(t) + u({}) * u(x));
}

TEST_CASE_FIXTURE(Readings, "a factor that is not constant parts only the terms that lack it") {
  const Blends blends = blends_of({u(t) - point[0] * (u(xx) + u(yy))});
  REQUIRE(blends.size() == 1);
  CHECK(blends.at(yy).channel == xx);
}

TEST_CASE_FIXTURE(Readings, "every field and every residual must take the same sum") {
  CHECK(blends_of({u(t) - u(xx), 3 * v(t) - 3 * v(xx)}).size() == 1);
  CHECK(blends_of({u(t) - u(xx), v(t) - 2 * v(xx)}).empty());
  CHECK(blends_of({u(t) - v(xx), v(t) + u(xx)}).empty());
  CHECK(blends_of({u(t) - u(xx), u(t)}).empty());
}

TEST_CASE_FIXTURE(Readings, "a derivative that a higher one or a jump needs keeps its channel") {
  CHECK(blends_of({u(x) + u(xx)}).empty());
  CHECK(blends_of({u(t) - u(xx) + apply(Op::sign, {u(t)})}).empty());
  CHECK(blends_of({u(t) * u(xx)}).empty());
}

}  // namespace scvhost::test
