// Each parallel loop of the simd engine. `./scv test --sanitize` runs this under ThreadSanitizer.
#include <doctest/doctest.h>
#include <omp.h>

#include "tests/engine/lowered.hpp"

namespace scvhost::test {

TEST_CASE("any number of threads gives the results of one") {
  const Lowered lowered = lower(inverse_problem(700));
  const auto results_on = [&](int threads) {
    omp_set_num_threads(threads);
    const auto engine = lowered.loaded(make_engine(lowered.program, {Backend::simd}));
    omp_set_num_threads(1);  // LibTorch is not instrumented. The engine keeps its own count.
    const at::Tensor& x = lowered.x;
    const at::Tensor r = engine->residuals(x);
    const auto [loss, gradient] = engine->evaluate(x);
    return std::vector{
        r, loss, gradient, engine->pullback(x, r), engine->jacobian(x), engine->gram(x).triu()};
  };
  const std::vector<at::Tensor> expected = results_on(1);
  for (const int threads : {2, 3, 7}) {
    CAPTURE(threads);
    const std::vector<at::Tensor> found = results_on(threads);
    for (std::size_t k = 0; k < found.size(); ++k) CHECK(found[k].allclose(expected[k], 0, 1e-9));
  }
}

}  // namespace scvhost::test
