// Every engine against the oracle.
#include <ATen/ops/arange.h>
#include <doctest/doctest.h>

#include "tests/engine/lowered.hpp"
#include "tests/engine/oracle.hpp"
#include "tests/engine/variants.hpp"

namespace scvhost::test {
namespace {

using enum Equation;

/// The largest difference, relative to the largest entry.
double error(const at::Tensor& found, const at::Tensor& expected) {
  REQUIRE((found.scalar_type() == at::kDouble));
  REQUIRE(found.sizes().equals(expected.sizes()));
  return found.cpu().sub(expected).abs().max().div(expected.abs().max()).item<double>();
}

double tolerance(const Variant& variant) {
  return variant.precision == Precision::float64 ? 1e-10 : 1e-4;
}

at::Tensor some_weights(std::int64_t rows) { return at::arange(rows, at::kDouble).cos(); }

void check_against_oracle(const Problem& problem, const std::vector<Variant>& variants) {
  const Lowered lowered = lower(problem);
  const at::Tensor residuals = oracle::residuals(problem, lowered.x);
  const at::Tensor jacobian = oracle::jacobian(problem, lowered.x);
  const Evaluation expected = oracle::evaluate(problem, lowered.x);
  const at::Tensor w = some_weights(residuals.size(0));
  for (const Variant& variant : variants) {
    INFO(variant.name);
    const auto engine = lowered.loaded(variant.make(lowered.program));
    const at::Tensor x = lowered.x.to(variant.device);
    const double most = tolerance(variant);
    CHECK(engine->rows() == residuals.size(0));
    CHECK(error(engine->residuals(x), residuals) < most);
    const Evaluation found = engine->evaluate(x);
    CHECK(error(found.loss, expected.loss) < most);
    CHECK(error(found.gradient, expected.gradient) < most);
    CHECK(error(engine->pullback(x, w.to(variant.device)), jacobian.mv(w)) < most);
    CHECK(error(engine->jacobian(x), jacobian) < most);
    CHECK(error(engine->gram(x).triu(), jacobian.mm(jacobian.t()).triu()) < most);
    CHECK(error(engine->pullback(x, w.to(variant.device)), jacobian.mv(w)) < most);
  }
}

void check_against_oracle(const Problem& problem) { check_against_oracle(problem, all_variants()); }

}  // namespace

TEST_CASE("Burgers' equation, on real and complex networks with each split activation") {
  for (const bool is_complex : {true, false}) {
    for (const Unit unit : {Unit::tanh, Unit::gelu, Unit::snake}) {
      CAPTURE(is_complex);
      CAPTURE(unit);
      check_against_oracle({{{is_complex, {7, 13, 4}, unit}},
                            0,
                            {random_term(burgers, 67), random_term(initial, 1)}});
    }
  }
}

TEST_CASE("the biharmonic equation") {
  for (const Unit unit : {Unit::tanh, Unit::gelu, Unit::gated}) {
    CAPTURE(unit);
    check_against_oracle({{{true, {5, 3}, unit}}, 0, {random_term(biharmonic, 9)}});
  }
}

TEST_CASE("a complex field, and a term with two probes") {
  for (const Unit unit : {Unit::tanh, Unit::gated}) {
    CAPTURE(unit);
    check_against_oracle(
        {{{true, {6, 11}, unit}}, 0, {random_term(schrodinger, 35), random_term(periodic, 10)}});
  }
}

TEST_CASE("two fields, with mixed derivatives in three coordinates") {
  for (const bool is_complex : {true, false}) {
    CAPTURE(is_complex);
    check_against_oracle({{{is_complex, {4, 5}, Unit::tanh, 2, {false, false, false}}},
                          0,
                          {random_term(mixed, 11)}});
  }
}

TEST_CASE("two networks and unknown constants") { check_against_oracle(inverse_problem(19)); }

TEST_CASE("periodic and Fourier features") {
  check_against_oracle({{{true, {6, 5}, Unit::tanh, 1, {true, false}, 3}},
                        0,
                        {random_term(burgers, 21), random_term(biharmonic, 3)}});
}

TEST_CASE("a term without a batch has no rows") {
  check_against_oracle(
      {{{true, {3}}},
       0,
       {random_term(initial, 0), random_term(burgers, 5), random_term(periodic, 0)}});
}

TEST_CASE("without any batch, the loss and its derivatives are zero") {
  const Lowered lowered = lower({{{true, {3}}}, 0, {random_term(burgers, 0)}});
  for (const Variant& variant : all_variants()) {
    INFO(variant.name);
    const auto engine = variant.make(lowered.program);
    const at::Tensor x = lowered.x.to(variant.device);
    CHECK(engine->residuals(x).numel() == 0);
    CHECK(engine->jacobian(x).numel() == 0);
    CHECK(engine->evaluate(x).loss.item<double>() == 0);
    CHECK(engine->evaluate(x).gradient.equal(x.mul(0)));
    CHECK(engine->gram(x).triu().abs().max().item<double>() == 0);
  }
}

TEST_CASE("a Jacobian left by the Gram matrix is not used at other parameters or points") {
  const Lowered lowered = lower({{{true, {4}}}, 0, {random_term(burgers, 40)}});
  const Columns other = lower({{{true, {4}}}, 0, {random_term(burgers, 41)}}).batches[0];
  for (const Variant& variant : all_variants()) {
    INFO(variant.name);
    const auto engine = lowered.loaded(variant.make(lowered.program));
    const at::Tensor x = lowered.x.to(variant.device);
    const auto check_at = [&](const at::Tensor& at) {
      const at::Tensor w = some_weights(engine->rows()).to(variant.device);
      const at::Tensor found = engine->pullback(at, w);
      CHECK(error(found, engine->jacobian(at).mv(w).cpu()) < tolerance(variant));
    };
    engine->gram(x);
    check_at(x.mul(1.5));
    engine->set_batch(0, other);
    check_at(x);
  }
}

TEST_CASE("more rows than one chunk, and more parameters than one panel") {
  const Problem problem{
      {{true, {12, 12}}}, 0, {random_term(schrodinger, 4501), random_term(initial, 333)}};
  const Lowered lowered = lower(problem);
  const at::Tensor residuals = oracle::residuals(problem, lowered.x);
  const at::Tensor w = some_weights(residuals.size(0));
  const at::Tensor pulled = oracle::pullback(problem, lowered.x, w);
  const Evaluation expected = oracle::evaluate(problem, lowered.x);
  for (const Variant& variant : all_variants()) {
    INFO(variant.name);
    const auto engine = lowered.loaded(variant.make(lowered.program));
    const at::Tensor x = lowered.x.to(variant.device);
    const double most = tolerance(variant);
    CHECK(error(engine->residuals(x), residuals) < most);
    CHECK(error(engine->evaluate(x).gradient, expected.gradient) < most);
    CHECK(error(engine->pullback(x, w.to(variant.device)), pulled) < most);
    const at::Tensor jacobian = engine->jacobian(x).cpu();
    CHECK(error(jacobian.mv(w), pulled) < most);
    CHECK(error(engine->gram(x).triu(), jacobian.mm(jacobian.t()).triu()) < most);
  }
}

TEST_CASE("a Jacobian that is too large to keep gives the same sums") {
  constexpr int copies = 7001;  // With 50 parameters, over 256 MiB
  const Lowered lowered = lower({{{true, {3, 3}}}, 0, {random_term(initial, 100)}});
  const auto engine = lowered.loaded(make_engine(lowered.program, {}));
  const at::Tensor gram = engine->gram(lowered.x).triu();
  const at::Tensor pulled = engine->pullback(lowered.x, engine->residuals(lowered.x));
  Columns many = lowered.batches[0];
  for (int k = 1; k < copies; ++k) append_rows(many, lowered.batches[0]);
  engine->set_batch(0, many);
  CHECK(error(engine->gram(lowered.x).triu(), gram.mul(copies)) < 1e-10);
  CHECK(error(engine->pullback(lowered.x, engine->residuals(lowered.x)), pulled.mul(copies)) <
        1e-10);
}

TEST_CASE("results follow new parameters and new batches, and earlier ones stay as they were") {
  const Lowered first = lower(inverse_problem(40));
  for (const Variant& variant : all_variants()) {
    INFO(variant.name);
    const auto engine = first.loaded(variant.make(first.program));
    std::vector<std::pair<at::Tensor, at::Tensor>> results;
    double factor = 1;
    for (const std::size_t points : {40, 40, 7, 90}) {
      Problem problem = inverse_problem(points);
      for (double& coordinate : problem.terms[0].points[0]) coordinate *= factor;
      engine->set_batch(0, lower(problem).batches[0]);
      for (int step = 0; step < 3; ++step) {
        factor *= 0.95;
        const at::Tensor x = first.x.mul(factor);
        const at::Tensor r = engine->residuals(x.to(variant.device));
        const at::Tensor gradient = oracle::evaluate(problem, x).gradient;
        results.emplace_back(r, oracle::residuals(problem, x));
        results.emplace_back(engine->evaluate(x.to(variant.device)).gradient, gradient);
        results.emplace_back(engine->pullback(x.to(variant.device), r.mul(2)), gradient);
      }
    }
    for (const auto& [found, expected] : results) {
      CHECK(error(found, expected) < tolerance(variant));
    }
  }
}

TEST_CASE("results repeat to the bit") {
  const Lowered lowered = lower(inverse_problem(2500));
  for (const Variant& variant : all_variants()) {
    INFO(variant.name);
    const at::Tensor x = lowered.x.to(variant.device);
    const auto all_results = [&](Engine& engine) {
      const auto [loss, gradient] = engine.evaluate(x);
      return std::vector{loss, gradient, engine.residuals(x), engine.jacobian(x),
                         engine.gram(x).triu()};
    };
    const auto expected = all_results(*lowered.loaded(variant.make(lowered.program)));
    const auto engine = lowered.loaded(variant.make(lowered.program));
    for (int repeat = 0; repeat < 3; ++repeat) {
      const auto found = all_results(*engine);
      for (std::size_t k = 0; k < found.size(); ++k) CHECK(found[k].equal(expected[k]));
    }
  }
}

}  // namespace scvhost::test
