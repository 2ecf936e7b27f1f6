// Runs on each rank of a job that jobs_test.cpp starts.
#include "host/ranks/sharded.hpp"

#include <doctest/doctest.h>

#include "host/optimize/optimizers.hpp"
#include "host/ranks/ranks.hpp"
#include "tests/engine/lowered.hpp"

namespace scvhost::test {
namespace {

double difference(const at::Tensor& a, const at::Tensor& b) {
  return a.sub(b).norm().div(b.norm()).item<double>();
}

void compare_with_one_rank(Backend backend) {
  // The second term's one point leaves a rank without any.
  Lowered lowered =
      lower({{{true, {3, 3}}},
             0,
             {random_term(Equation::burgers, 101), random_term(Equation::initial, 1)}});
  const auto whole = lowered.loaded(make_engine(lowered.program, {backend}));
  for (Columns& batch : lowered.batches) batch = shard_of(batch);
  const auto shard = lowered.loaded(make_engine(lowered.program, {backend}));
  const auto joined = join_shards(*shard);
  REQUIRE(shard->rows() == (team().rank == 0 ? 50 : 52));

  const at::Tensor& x = lowered.x;
  const auto [loss, gradient] = whole->evaluate(x);
  CHECK(difference(joined->evaluate(x).loss, loss) < 1e-13);
  CHECK(difference(joined->evaluate(x).gradient, gradient) < 1e-13);
  CHECK(difference(joined->summed(joined->residuals(x).square().sum()), loss) < 1e-13);
  CHECK(difference(joined->pullback(x, joined->residuals(x)).mul(2), gradient) < 1e-13);
  CHECK(difference(joined->gram(x).triu(), whole->gram(x).triu()) < 1e-13);

  const auto step_on = [&](LeastSquares& objective) {
    at::Tensor moved = x.clone();
    CHECK_FALSE(make_levenberg_marquardt()->step(objective, moved).stalled);
    return moved.sub(x);
  };
  CHECK(difference(step_on(*joined), step_on(*whole)) < 1e-9);
}

TEST_CASE("on two ranks" * doctest::skip()) {
  join_job();
  REQUIRE(team().size == 2);
  CHECK(team().local_rank == team().rank);
  compare_with_one_rank(Backend::simd);
  compare_with_one_rank(Backend::torch);
  CHECK(text_of_first_rank(team().rank == 0 ? "naïve" : "") == "naïve");

  std::vector<double> uneven(1 + team().rank);
  CHECK_THROWS_WITH(sum_over_ranks(uneven), doctest::Contains("out of step"));
  leave_job();
}

}  // namespace
}  // namespace scvhost::test
