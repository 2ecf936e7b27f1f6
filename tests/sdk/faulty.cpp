// One plugin for each fault that `plugin check` must find, and a sound one among them.
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstdlib>
#include <scv/scv.hpp>

static int calls = 0;

static void fill(scv::Sampler& sampler, double value) {
  for (std::size_t n = 0; n < sampler.count(); ++n) {
    for (std::size_t k = 0; k < sampler.dimension(); ++k) sampler.at(n, k) = value;
  }
}

static void declare_equations(scv::Plugin& plugin) {
  using scv::Equation;
  plugin.equation("crashes", "?", [](Equation&) { std::raise(SIGSEGV); });
  plugin.equation("exits", "?", [](Equation&) { std::exit(0); });
  plugin.equation("throws", "?", [](Equation&) { throw std::runtime_error("out of cheese"); });
  plugin.equation("throws_int", "?", [](Equation&) { throw 1; });
  plugin.equation("drifts", "?", [](Equation& eq) { eq.residual("r", eq.field("u") - ++calls); });
  plugin.equation("undeclared", "?", [](Equation& eq) { eq.number("speed"); });
  plugin.equation("bad_default", "?", [](Equation&) {}).flag("fast", "?", "3");
  plugin.equation("silent", "", [](Equation&) {});
  // The call on a constant enters this library again, in the middle of the callback.
  plugin.equation("sound", "?", [](Equation& eq) {
    const auto one = scv::call("wrong_slope", {0});
    eq.residual("r", eq.field("u") - one);
  });
}

static void declare_datasets(scv::Plugin& plugin) {
  using scv::Options, scv::Sample;
  static const scv::Grid grid{{{2, 0, 1}}, scv::Placement::nodes};
  const auto pair = [](const Options&) { return scv::steady_pair(grid, {"a"}, {"u"}); };
  static const auto fill_with = [](Sample& sample, double value) {
    for (const scv::Field field : {sample.input(), sample.output()}) {
      for (const int i : {0, 1}) field.set(i, value);
    }
  };
  plugin.dataset("blank", "?", pair, [](Sample&) {});
  plugin.dataset("constant", "?", pair, [](Sample& sample) { fill_with(sample, 1); });
  plugin.dataset("stateful", "?", pair, [](Sample& sample) { fill_with(sample, ++calls); });
  plugin.dataset(
      "too_short", "?",
      [](const Options&) { return scv::trajectory(grid, {"u"}, {3, 0, 1, 2, 2}); }, [](Sample&) {});
  plugin.dataset(
      "huge", "?",
      [](const Options&) { return scv::trajectory(grid, {"u"}, {1 << 30, 0, 1, 1, 1}); },
      [](Sample&) {});
}

SCV_PLUGIN("faulty", "1.0.0", plugin) {
  using scv::Arguments, scv::Sampler;
  declare_equations(plugin);
  declare_datasets(plugin);
  plugin.sampler("hangs", "?", [](Sampler&) {
    while (true) pause();
  });
  plugin.sampler("unset", "?", [](Sampler&) {});
  plugin.sampler("outside", "?", [](Sampler& sampler) { fill(sampler, 1.5); });
  plugin.sampler("stuck", "?", [](Sampler& sampler) { fill(sampler, 0.5); });
  plugin.sampler("unseeded", "?", [](Sampler& sampler) { fill(sampler, 1.0 / ++calls); });
  plugin.adaptive_sampler("undecided", "?", [](scv::Selection&) {});
  plugin.split_activation("partial", "?", [](scv::Activation&, scv::Expr x) { return log(x); });
  plugin
      .function(
          "wrong_slope", "?",
          [](const Arguments& x) { return std::exp(x[0]) * (x.order(0) == 2 ? 1.001 : 1); }, 2)
      .coefficient("x", "?");
  plugin
      .function(
          "picky", "?", [](const Arguments&) -> double { throw std::domain_error("too hot"); }, 2)
      .coefficient("x", "?");
}
