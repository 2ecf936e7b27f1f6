#include "host/optimize/optimizers.hpp"

#include <ATen/Parallel.h>
#include <ATen/ops/linalg_qr.h>
#include <ATen/ops/zeros.h>
#include <doctest/doctest.h>

#include <atomic>
#include <cmath>
#include <complex>
#include <deque>
#include <functional>

#include "host/optimize/dense.hpp"
#include "host/optimize/line_search.hpp"

namespace scvhost {
namespace {

using Vector = std::vector<double>;
using Complex = std::complex<double>;
using Complexes = std::vector<Complex>;

double dot(const at::Tensor& a, const at::Tensor& b) { return a.dot(b).item<double>(); }

/// A sum of squares, with its Jacobian by the complex step, which is exact to rounding.
class Squares final : public LeastSquares {
 public:
  Squares(std::function<Complexes(const Complexes&)> function, Vector from)
      : start(std::move(from)), function_(std::move(function)) {}

  std::int64_t rows() const override { return std::ssize(function_({start.begin(), start.end()})); }

  at::Tensor residuals(const at::Tensor& x) override {
    const Vector point = to_vector(x);
    Vector values;
    for (const Complex r : function_({point.begin(), point.end()})) values.push_back(r.real());
    return to_tensor(values);
  }

  at::Tensor jacobian(const at::Tensor& x) override {
    constexpr double step = 1e-100;
    const Vector point = to_vector(x);
    Vector entries;
    for (std::size_t p = 0; p < point.size(); ++p) {
      Complexes moved(point.begin(), point.end());
      moved[p].imag(step);
      for (const Complex r : function_(moved)) entries.push_back(r.imag() / step);
    }
    return to_tensor(entries).view({x.size(0), -1});
  }

  at::Tensor pullback(const at::Tensor& x, const at::Tensor& w) override {
    return jacobian(x).mv(w);
  }
  at::Tensor gram(const at::Tensor& x) override { return jacobian(x).mm(jacobian(x).t()).triu(); }

  Evaluation evaluate(const at::Tensor& x) override {
    const at::Tensor r = residuals(x);
    return {r.dot(r), pullback(x, r).mul(2)};
  }

  double loss(const at::Tensor& x) { return evaluate(x).loss.item<double>(); }

  Vector start;

 private:
  std::function<Complexes(const Complexes&)> function_;
};

// These three are from Moré, Garbow and Hillstrom (1981). Each has the minimum 0.
Squares rosenbrock(std::size_t pairs) {
  Vector start;
  for (std::size_t k = 0; k < pairs; ++k)
    start.insert(start.end(), {-1.2 + 0.1 * static_cast<double>(k), 1});
  return {[](const Complexes& x) {
            Complexes r;
            for (std::size_t k = 0; k < x.size(); k += 2)
              r.insert(r.end(), {10.0 * (x[k + 1] - x[k] * x[k]), 1.0 - x[k]});
            return r;
          },
          start};
}

Squares beale() {
  return {[](const Complexes& x) {
            return Complexes{1.5 - x[0] * (1.0 - x[1]), 2.25 - x[0] * (1.0 - x[1] * x[1]),
                             2.625 - x[0] * (1.0 - x[1] * x[1] * x[1])};
          },
          {1, 1}};
}

Squares powell_singular() {
  return {[](const Complexes& x) {
            const Complex a = x[1] - 2.0 * x[2];
            const Complex b = x[0] - x[3];
            return Complexes{x[0] + 10.0 * x[1], std::sqrt(5.0) * (x[2] - x[3]), a * a,
                             std::sqrt(10.0) * b * b};
          },
          {3, -1, 0, 1}};
}

/// More parameters than residuals, as with a large network on few points.
Squares sphere() {
  return {
      [](const Complexes& x) { return Complexes{x[0] * x[0] + x[1] * x[1] + x[2] * x[2] - 1.0}; },
      {1, 2, 3}};
}

TEST_CASE("Levenberg-Marquardt resolves singular values that rounding hides in JᵀJ") {
  // Powers up to x^15 on [0, 1], whose matrix has a condition number of 1e11.
  Squares fit(
      [](const Complexes& c) {
        Complexes r;
        for (int n = 0; n < 40; ++n) {
          Complex sum = 0;
          for (const Complex coefficient : c) sum = sum * (n / 39.0) + coefficient;
          r.push_back(sum - std::sin(9 * n / 39.0));
        }
        return r;
      },
      Vector(16));
  at::Tensor x = to_tensor(fit.start);
  const at::Tensor basis = std::get<0>(at::linalg_qr(fit.jacobian(x).t()));
  const at::Tensor least = fit.residuals(x).sub(basis.mv(basis.t().mv(fit.residuals(x))));
  const auto optimizer = make_levenberg_marquardt();
  for (int k = 0; k < 60; ++k) optimizer->step(fit, x);
  CHECK(fit.loss(x) < 1.5 * dot(least, least));
}

struct Contender {
  std::string name;
  std::function<std::unique_ptr<Optimizer>()> make;
  int steps;
  double reaches;
};

const std::vector<Contender> contenders = {
    {"adam", [] { return make_adam({0.2, 0.02, 2000}); }, 2000, 1e-2},
    {"lbfgs", [] { return make_lbfgs(5); }, 300, 1e-18},
    {"ssbroyden", make_ssbroyden, 300, 1e-18},
    {"lm", make_levenberg_marquardt, 150, 1e-14}};

TEST_CASE("each optimizer solves the classic problems") {
  for (const Contender& contender : contenders) {
    for (Squares problem : {rosenbrock(2), beale(), powell_singular(), sphere()}) {
      CAPTURE(contender.name);
      CAPTURE(problem.start[0]);
      at::Tensor x = to_tensor(problem.start);
      const auto optimizer = contender.make();
      for (int k = 0; k < contender.steps && problem.loss(x) > contender.reaches; ++k)
        optimizer->step(problem, x);
      CHECK(problem.loss(x) <= contender.reaches);
    }
  }
}

TEST_CASE("each optimizer continues from its saved state to the same bits") {
  for (const Contender& contender : contenders) {
    for (const int pause : {0, 1, 8}) {
      CAPTURE(contender.name);
      CAPTURE(pause);
      Squares problem = rosenbrock(3);
      at::Tensor x = to_tensor(problem.start);
      const auto first = contender.make();
      for (int k = 0; k < pause; ++k) first->step(problem, x);
      at::Tensor y = x.clone();
      const auto second = contender.make();
      second->load(first->save());
      for (int k = 0; k < 6; ++k) {
        first->step(problem, x);
        second->step(problem, y);
      }
      CHECK(to_vector(x) == to_vector(y));
    }
  }
}

TEST_CASE("each optimizer goes on after the parameters have grown") {
  for (const Contender& contender : contenders) {
    CAPTURE(contender.name);
    const auto optimizer = contender.make();
    for (Squares problem : {rosenbrock(1), rosenbrock(2)}) {
      at::Tensor x = to_tensor(problem.start);
      const double before = problem.loss(x);
      for (int k = 0; k < 10; ++k) optimizer->step(problem, x);
      CHECK(problem.loss(x) < before);
      optimizer->parameters_changed();
    }
  }
}

TEST_CASE("where the loss is not a number, each optimizer stalls and moves nothing") {
  Squares problem{[](const Complexes& x) { return Complexes{x[0] * std::nan(""), x[1]}; }, {1, 2}};
  for (const Contender& contender : contenders) {
    CAPTURE(contender.name);
    at::Tensor x = to_tensor(problem.start);
    CHECK(contender.make()->step(problem, x).stalled);
    CHECK(to_vector(x) == problem.start);
  }
}

TEST_CASE("Adam follows algorithm 1 of Kingma and Ba, with a geometric rate") {
  Squares problem = beale();
  at::Tensor x = to_tensor(problem.start);
  const auto adam = make_adam({0.1, 0.001, 10});
  Vector expected = problem.start;
  Vector m(2);
  Vector v(2);
  for (int t = 1; t <= 10; ++t) {
    const Vector g = to_vector(problem.evaluate(to_tensor(expected)).gradient);
    adam->step(problem, x);
    for (std::size_t p = 0; p < 2; ++p) {
      m[p] = 0.9 * m[p] + 0.1 * g[p];
      v[p] = 0.999 * v[p] + 0.001 * g[p] * g[p];
      expected[p] -= 0.1 * std::pow(0.01, (t - 1) / 10.0) * m[p] / (1 - std::pow(0.9, t)) /
                     (std::sqrt(v[p] / (1 - std::pow(0.999, t))) + 1e-8);
      CHECK(to_vector(x)[p] == doctest::Approx(expected[p]).epsilon(1e-12));
    }
  }
}

TEST_CASE("the line search meets the strong Wolfe conditions from any first length") {
  for (Squares problem : {rosenbrock(2), beale(), powell_singular()}) {
    const at::Tensor x = to_tensor(problem.start);
    const Evaluation here = problem.evaluate(x);
    const at::Tensor direction = here.gradient.neg();
    const LinePoint start{0, here.loss.item<double>(), dot(here.gradient, direction)};
    for (const double first : {1e-9, 1e-4, 1.0, 1e4}) {
      const auto end = search_line(problem, x, here, direction, first).end;
      REQUIRE(end);
      const Evaluation there = problem.evaluate(x.add(direction, end->length));
      CHECK(there.loss.item<double>() <= start.loss + 1e-4 * end->length * start.slope);
      CHECK(std::abs(dot(there.gradient, direction)) <= 0.9 * std::abs(start.slope));
    }
    CHECK(!search_line(problem, x, here, here.gradient, 1).end);
  }
}

TEST_CASE("the line search backs away from where the loss is not a number") {
  Squares problem{
      [](const Complexes& x) { return Complexes{x[0].real() > 0 ? std::log(x[0]) : std::nan("")}; },
      {5}};
  const at::Tensor x = to_tensor(problem.start);
  const at::Tensor direction = to_tensor(Vector{-1});
  const Evaluation here = problem.evaluate(x);
  const auto end = search_line(problem, x, here, direction, 100).end;
  REQUIRE(end);
  CHECK(end->loss < here.loss.item<double>());
}

/// Nocedal and Wright, algorithm 7.4, for pairs (s, y) from the oldest on.
at::Tensor two_loop(const std::deque<std::pair<at::Tensor, at::Tensor>>& pairs, at::Tensor q) {
  Vector alphas(pairs.size());
  for (std::size_t k = pairs.size(); k-- > 0;) {
    const auto& [s, y] = pairs[k];
    alphas[k] = dot(s, q) / dot(s, y);
    q = q.sub(y, alphas[k]);
  }
  const auto& [last_s, last_y] = pairs.back();
  q = q.mul(dot(last_s, last_y) / dot(last_y, last_y));
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const auto& [s, y] = pairs[k];
    q = q.add(s, alphas[k] - dot(y, q) / dot(s, y));
  }
  return q;
}

TEST_CASE("L-BFGS steps along the two-loop direction, also once its history has wrapped") {
  constexpr std::size_t history = 4;
  Squares problem = rosenbrock(4);
  at::Tensor x = to_tensor(problem.start);
  const auto lbfgs = make_lbfgs(history);
  std::deque<std::pair<at::Tensor, at::Tensor>> pairs;
  for (int k = 0; k < 15; ++k) {
    const at::Tensor before = x.clone();
    const at::Tensor g = problem.evaluate(x).gradient;
    const at::Tensor expected = (pairs.empty() ? g : two_loop(pairs, g)).neg();
    lbfgs->step(problem, x);
    const at::Tensor s = x.sub(before);
    CHECK(s.div(s.norm()).sub(expected.div(expected.norm())).norm().item<double>() < 1e-8);
    pairs.emplace_back(s, problem.evaluate(x).gradient.sub(g));
    if (pairs.size() > history) pairs.pop_front();
  }
}

TEST_CASE("the self-scaled Broyden matrix is symmetric, and meets the secant equation") {
  Squares problem = rosenbrock(3);
  at::Tensor x = to_tensor(problem.start);
  const auto broyden = make_ssbroyden();
  for (int k = 0; k < 10; ++k) {
    const at::Tensor before = x.clone();
    broyden->step(problem, x);
    const at::Tensor y = problem.evaluate(x).gradient.sub(problem.evaluate(before).gradient);
    const at::Tensor inverse = broyden->save().at("matrix").mul(broyden->save().at("factor"));
    CHECK(inverse.mv(y).allclose(x.sub(before), 1e-7, 1e-12));
    CHECK(inverse.allclose(inverse.t(), 1e-9, 1e-12));
  }
}

TEST_CASE("the upper Gram matrix is that of the full product, over several panels") {
  Vector values(std::size_t{300} * 7);
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = std::sin(k);
  const at::Tensor rows = to_tensor(values).view({300, 7});
  at::Tensor gram = at::zeros({300, 300}, at::kDouble);
  add_upper_gram(gram, rows);
  CHECK(gram.triu().allclose(rows.mm(rows.t()).triu(), 1e-12, 1e-12));
}

TEST_CASE("blocks run in a parallel region, where BLAS starts no threads of its own") {
  const int before = at::get_num_threads();
  at::set_num_threads(2);
  std::atomic<std::int64_t> inside = 0;
  in_blocks(at::kCPU, 9, [&](auto, auto count) { inside += at::in_parallel_region() ? count : 0; });
  at::set_num_threads(before);
  CHECK(inside == 9);
}

TEST_CASE("the Cholesky factor in panels gives the matrix back, and fails in any panel") {
  for (const std::int64_t size : {1, 64, 65, 300}) {
    Vector values(size * size);
    for (std::size_t k = 0; k < values.size(); ++k) values[k] = std::sin(k * k);
    const at::Tensor rows = to_tensor(values).view({size, size});
    const at::Tensor matrix = rows.mm(rows.t());
    matrix.diagonal().add_(1);
    const at::Tensor lower = matrix.triu().t();  // Only this triangle is given
    REQUIRE(factorise_in_place(lower));
    CHECK(lower.tril().mm(lower.tril().t()).allclose(matrix, 0, 1e-11));

    matrix[size - 1][size - 1] = -1;
    CHECK(!factorise_in_place(matrix.t()));
  }
}

}  // namespace
}  // namespace scvhost
