// What the way to a card does before it reaches one.
#include "host/engine/device.hpp"

#include <ATen/ops/arange.h>
#include <ATen/ops/ones.h>
#include <doctest/doctest.h>

#include <cmath>

#include "host/base/error.hpp"
#include "host/engine/torch/engine.hpp"
#include "host/engine/torch/interpreter.hpp"
#include "host/optimize/dense.hpp"
#include "tests/engine/lowered.hpp"
#include "tests/engine/variants.hpp"

namespace scvhost::test {
namespace {

using doctest::Contains;
using tensors::Interpreter;
using tensors::Operands;
using tensors::Work;

Cards no_cards() { return {0, "no driver"}; }
Cards three_cards() {
  return {3, "", [](int card) { return card == 2 ? "out of memory" : ""; }};
}

struct Counts {
  int recordings = 0, replays = 0;
  std::int64_t most_points = 0;
};

struct Counting : Interpreter {
  explicit Counting(Counts& tally) : counts(tally) {}

  std::int64_t chunk_bytes() const override { return 1 << 20; }

  void run(const Tape& tape, const Operands& operands) override {
    counts.most_points = std::max(counts.most_points, operands.back().size(4));
    Interpreter::run(tape, operands);
  }

  Work record(Work work) override {
    ++counts.recordings;
    return [this, work] {
      ++counts.replays;
      work();
    };
  }

  Counts& counts;
};

/// Spoils the last operand of every tape.
struct Scaling : Interpreter {
  explicit Scaling(double by) : factor(by) {}

  void run(const Tape& tape, const Operands& operands) override {
    Interpreter::run(tape, operands);
    operands.back().mul_(factor);
  }

  double factor;
};

struct ReplayingNothing : Interpreter {
  Work record(Work /*work*/) override {
    return [] {};
  }
};

std::unique_ptr<Engine> engine_on(const Lowered& lowered,
                                  std::unique_ptr<tensors::Executor> executor) {
  return lowered.loaded(tensors::make_engine(lowered.program, {}, std::move(executor)));
}

}  // namespace

TEST_CASE("auto takes a card that works, and the CPU otherwise") {
  CHECK(choose_device("auto", 0, three_cards) == "cuda:0");
  CHECK(choose_device("auto", 2, three_cards) == "cpu");
  CHECK(choose_device("auto", 0, no_cards) == "cpu");
  CHECK(choose_device("cpu", 0, nullptr) == "cpu");  // Without so much as a look at the cards
}

TEST_CASE("ranks take the cards in turn, unless one is named") {
  CHECK(choose_device("cuda", 1, three_cards) == "cuda:1");
  CHECK(choose_device("cuda", 3, three_cards) == "cuda:0");
  CHECK(choose_device("cuda:1", 3, three_cards) == "cuda:1");
}

TEST_CASE("a card that was asked for and cannot be used is refused with the cause") {
  CHECK_THROWS_WITH_AS(choose_device("cuda", 0, no_cards), Contains("no driver"), InputError);
  CHECK_THROWS_WITH_AS(choose_device("cuda:3", 0, three_cards), Contains("last card is cuda:2"),
                       InputError);
  CHECK_THROWS_WITH_AS(choose_device("cuda:2", 0, three_cards), Contains("out of memory"),
                       InputError);
  CHECK_THROWS_WITH_AS(choose_device("cdua"), Contains("Did you mean \"cuda\"?"), InputError);
  for (const char* const device : {"cuda:", "cuda:N", "cuda:-1", "cuda:1x", "cuda:99999999999"}) {
    CHECK_THROWS_WITH_AS(choose_device(device), Contains("number of a card"), InputError);
  }
  CHECK_THROWS_WITH_AS(choose_device("cuda:1000"), Contains("cannot use cuda:1000: "), InputError);
  CHECK_THROWS_WITH_AS(make_engine(every_operation(), {Backend::simd, {}, "cuda:0"}),
                       Contains("CPU only"), InputError);
}

TEST_CASE("every engine passes the check against the CPU, and then has the whole batches") {
  Lowered lowered = lower(inverse_problem(50));
  lowered.batches[1] = {};
  lowered.batches[2][0][0] = NAN;  // The problem's fault, not the engine's
  for (const Variant& variant : all_variants()) {
    INFO(variant.name);
    const auto engine = variant.make(lowered.program);
    check_against_cpu(*engine, lowered.program, variant.precision, lowered.batches,
                      lowered.x.to(variant.device));
    CHECK(engine->rows() == 2 * 50 + 2 + 2 * 5);
  }
}

TEST_CASE("the check against the CPU stops an engine that is wrong") {
  const Lowered lowered = lower(inverse_problem(50));
  const auto check = [&](std::unique_ptr<tensors::Executor> executor) {
    check_against_cpu(*engine_on(lowered, std::move(executor)), lowered.program, Precision::float64,
                      lowered.batches, lowered.x);
  };
  CHECK_THROWS_WITH(check(std::make_unique<Scaling>(1.00001)), Contains("the residual is off by"));
  CHECK_THROWS_WITH(check(std::make_unique<Scaling>(NAN)), Contains("disagrees"));
  CHECK_THROWS_WITH(check(std::make_unique<ReplayingNothing>()), Contains("disagrees"));
}

TEST_CASE("work is recorded when it recurs, and again only when a batch changes its size") {
  const Lowered lowered = lower(inverse_problem(50));
  Counts counts;
  const auto engine = engine_on(lowered, std::make_unique<Counting>(counts));
  engine->evaluate(lowered.x);
  CHECK(counts.recordings == 0);
  engine->evaluate(lowered.x);
  engine->set_batch(0, lowered.batches[0]);
  engine->evaluate(lowered.x);
  CHECK(counts.recordings == 1);
  CHECK(counts.replays == 2);
  engine->set_batch(0, lower(inverse_problem(51)).batches[0]);
  engine->evaluate(lowered.x);
  engine->evaluate(lowered.x);
  CHECK(counts.recordings == 2);
  CHECK(counts.replays == 3);
}

TEST_CASE("chunks do not grow with the points, and a block of the Jacobian fits one") {
  const auto most_points = [](std::size_t points, auto method) {
    const Lowered lowered = lower(inverse_problem(points));
    Counts counts;
    std::invoke(method, engine_on(lowered, std::make_unique<Counting>(counts)), lowered.x);
    return counts.most_points;
  };
  CHECK(most_points(1000, &Engine::evaluate) == most_points(3000, &Engine::evaluate));
  const std::int64_t bytes_per_point = 2 * lower(inverse_problem(1)).x.size(0) * 8;
  CHECK(most_points(3000, &Engine::gram) * bytes_per_point < 1 << 20);
}

TEST_CASE("add_upper_gram adds to the upper triangle, and skips most of the lower one") {
  for (const std::int64_t size : {1, 130, 517, 2100}) {
    const at::Tensor rows = at::arange(size * 9, at::kDouble).sin().view({9, size}).t();
    at::Tensor gram = at::ones({size, size}, at::kDouble);
    add_upper_gram(gram, rows);
    CHECK(gram.triu().allclose(rows.mm(rows.t()).add(1).triu(), 0, 1e-13));
    if (size > 500) CHECK(gram.eq(1).sum().item<std::int64_t>() > size * size / 3);
  }
}

}  // namespace scvhost::test
