// The header that a C++ plugin includes. It needs C++17 and links to nothing.
//
//   void heat(scv::Equation& eq) {
//     const auto u = eq.field("u");
//     eq.residual("heat", d(u, eq.time()) - eq.coefficient("diffusivity") * laplacian(u));
//   }
//
//   SCV_PLUGIN("heat", "1.0.0", plugin) {
//     plugin.equation("heat", "Heat conduction", heat).coefficient("diffusivity", "k/(rho c)");
//   }
#pragma once

#include <deque>
#include <scv/dataset.hpp>
#include <scv/kinds.hpp>
#include <utility>

namespace scv {
namespace detail {

/// Runs plugin code, and lets no exception cross the ABI.
template <typename Work>
scv_status guarded(const scv_host* host, scv_context* context, const Work& work) {
  // Callbacks nest when an equation calls a function of the same library on constants.
  const Callback outer = std::exchange(current(), {host, context});
  scv_status status = SCV_FAILED;
  try {
    work();
    status = SCV_OK;
  } catch (const HostFailure&) {
    status = SCV_FAILED;
  } catch (const std::exception& error) {
    host->fail(context, to_abi(error.what()));
  } catch (...) {
    host->fail(context, to_abi("it threw something that is not a std::exception."));
  }
  current() = outer;
  return status;
}

template <typename Kind>
void run_term(void* /*request*/, void* function) {
  Kind term;
  reinterpret_cast<void (*)(Kind&)>(function)(term);
}

template <typename Kind, typename Request>
void run_sampler(void* request, void* function) {
  Kind sampler(*static_cast<const Request*>(request));
  reinterpret_cast<void (*)(Kind&)>(function)(sampler);
}

inline void run_activation(void* request, void* function) {
  auto& ends = *static_cast<scv_activation*>(request);
  Activation activation;
  const auto apply = reinterpret_cast<Expr (*)(Activation&, Expr)>(function);
  ends.output = apply(activation, Expr::adopt(ends.input)).handle();
}

inline void run_function(void* request, void* function) {
  const auto& batch = *static_cast<const scv_evaluation*>(request);
  const auto value_at = reinterpret_cast<double (*)(const Arguments&)>(function);
  for (std::size_t n = 0; n < batch.count; ++n) batch.values[n] = value_at({batch, n});
}

struct Dataset {
  Layout (*describe)(const Options&);
  void (*solve)(Sample&);
};

/// Keeps a data set's two functions for as long as the library is loaded.
__attribute__((visibility("hidden"))) inline Dataset* kept(Dataset dataset) {
  static std::deque<Dataset> all;
  return &all.emplace_back(dataset);
}

inline void run_dataset(void* request, void* functions) {
  const auto& wanted = *static_cast<const scv_sample*>(request);
  const auto& dataset = *static_cast<const Dataset*>(functions);
  Layout layout = dataset.describe(Options());
  if (wanted.output == nullptr) return send_to_host(layout);
  Sample sample(wanted, std::move(layout));
  dataset.solve(sample);
}

template <void (*Run)(void*, void*)>
scv_status run_guarded(const scv_host* host, scv_context* context, void* request, void* function) {
  return guarded(host, context, [&] { Run(request, function); });
}

}  // namespace detail

/// A default that lets the user leave an option out; see Options::has.
inline constexpr std::string_view optional = "null";

/// One plugin and its options. A default is JSON text, and an option without one is required.
class Declaration {
 public:
  using Text = std::string_view;

  Declaration(scv_declaration head, Text name, Text help) : head_(head), name_(name), help_(help) {}

  Declaration& number(Text name, Text help, Text fallback = {}) {
    return add(SCV_OPTION_NUMBER, name, help, fallback);
  }
  Declaration& integer(Text name, Text help, Text fallback = {}) {
    return add(SCV_OPTION_INTEGER, name, help, fallback);
  }
  Declaration& flag(Text name, Text help, Text fallback = {}) {
    return add(SCV_OPTION_FLAG, name, help, fallback);
  }
  Declaration& text(Text name, Text help, Text fallback = {}) {
    return add(SCV_OPTION_TEXT, name, help, fallback);
  }
  Declaration& texts(Text name, Text help, Text fallback = {}) {
    return add(SCV_OPTION_TEXTS, name, help, fallback);
  }
  /// A formula, so that it can vary or be unknown.
  Declaration& coefficient(Text name, Text help, Text fallback = {}) {
    return add(SCV_OPTION_FORMULA, name, help, fallback);
  }
  Declaration& formulas(Text name, Text help, Text fallback = {}) {
    return add(SCV_OPTION_FORMULAS, name, help, fallback);
  }
  /// Formulas keyed by fields or definitions.
  Declaration& values(Text name, Text help, Text fallback = {}) {
    return add(SCV_OPTION_VALUES, name, help, fallback);
  }
  Declaration& residuals(Text name, Text help, Text fallback = {}) {
    return add(SCV_OPTION_RESIDUALS, name, help, fallback);
  }

  void send_to_host() const {
    using detail::to_abi;
    std::deque<scv_option> options;
    std::vector<const scv_option*> pointers;
    for (const Option& option : options_) {
      options.push_back({sizeof(scv_option), option.type, to_abi(option.name), to_abi(option.help),
                         to_abi(option.fallback)});
      pointers.push_back(&options.back());
    }
    scv_declaration whole = head_;
    whole.name = to_abi(name_);
    whole.help = to_abi(help_);
    whole.options = pointers.data();
    whole.option_count = pointers.size();
    detail::tell(&scv_host::declare, &whole);
  }

 private:
  struct Option {
    std::uint32_t type;
    std::string name, help, fallback;
  };

  Declaration& add(std::uint32_t type, Text name, Text help, Text fallback) {
    options_.push_back({type, std::string(name), std::string(help), std::string(fallback)});
    return *this;
  }

  scv_declaration head_;
  std::string name_, help_;
  std::vector<Option> options_;
};

/// The plugins of one library.
class Plugin {
 public:
  using Text = std::string_view;

  Declaration& equation(Text name, Text help, void (*callback)(Equation&)) {
    return add<detail::run_term<Equation>>(SCV_KIND_EQUATION, 0, name, help, callback);
  }
  /// Holds on the boundary.
  Declaration& condition(Text name, Text help, void (*callback)(Condition&)) {
    return add<detail::run_term<Condition>>(SCV_KIND_CONDITION, 0, name, help, callback);
  }
  /// Holds at the first time.
  Declaration& initial_condition(Text name, Text help, void (*callback)(Condition&)) {
    return add<detail::run_term<Condition>>(SCV_KIND_CONDITION, SCV_FLAG_INITIAL, name, help,
                                            callback);
  }
  /// Holds between two regions: each residual has the same value on both sides.
  Declaration& interface_condition(Text name, Text help, void (*callback)(Condition&)) {
    return add<detail::run_term<Condition>>(SCV_KIND_CONDITION, SCV_FLAG_INTERFACE, name, help,
                                            callback);
  }
  /// A real function, applied to the real and the imaginary part of each neuron.
  Declaration& split_activation(Text name, Text help, Expr (*callback)(Activation&, Expr)) {
    return add<detail::run_activation>(SCV_KIND_ACTIVATION, 0, name, help, callback);
  }
  /// A function of the whole complex value of each neuron.
  Declaration& complex_activation(Text name, Text help, Expr (*callback)(Activation&, Expr)) {
    return add<detail::run_activation>(SCV_KIND_ACTIVATION, SCV_FLAG_WHOLE, name, help, callback);
  }
  Declaration& sampler(Text name, Text help, void (*callback)(Sampler&)) {
    return add<detail::run_sampler<Sampler, scv_sampling>>(SCV_KIND_SAMPLER, 0, name, help,
                                                           callback);
  }
  Declaration& adaptive_sampler(Text name, Text help, void (*callback)(Selection&)) {
    return add<detail::run_sampler<Selection, scv_selection>>(SCV_KIND_SAMPLER, SCV_FLAG_ADAPTIVE,
                                                              name, help, callback);
  }
  /// For formulas to call. Declare its arguments in order, each with a typical value: by
  /// `coefficient` if it may vary, by `number` or `integer` if it must be a constant.
  Declaration& function(Text name, Text help, double (*value)(const Arguments&),
                        std::uint32_t highest_derivative) {
    return add<detail::run_function>(SCV_KIND_FUNCTION, 0, name, help, value, highest_derivative);
  }
  /// Examples for an operator. Several threads call `solve` at once, each for its own sample.
  Declaration& dataset(Text name, Text help, Layout (*describe)(const Options&),
                       void (*solve)(Sample&)) {
    return add<detail::run_dataset>(SCV_KIND_DATASET, 0, name, help,
                                    detail::kept({describe, solve}));
  }

  template <void (*Describe)(Plugin&)>
  static scv_status declare(const scv_host* host, scv_context* context) {
    return detail::guarded(host, context, [] {
      Plugin plugin;
      Describe(plugin);
      for (const Declaration& declaration : plugin.declarations_) declaration.send_to_host();
    });
  }

 private:
  template <void (*Run)(void*, void*), typename Function>
  Declaration& add(std::uint32_t kind, std::uint32_t flags, Text name, Text help,
                   Function* callback, std::uint32_t highest_derivative = 0) {
    scv_declaration head{};
    head.size = sizeof head;
    head.kind = kind;
    head.flags = flags;
    head.highest_derivative = highest_derivative;
    head.run = detail::run_guarded<Run>;
    head.data = reinterpret_cast<void*>(callback);
    return declarations_.emplace_back(head, name, help);
  }

  std::deque<Declaration> declarations_;
};

}  // namespace scv

/// Opens the block that declares a library's plugins. Once per library, with string literals.
// NOLINTBEGIN(bugprone-macro-parentheses): `plugin` names a parameter
#define SCV_PLUGIN(name, version, plugin)                                                        \
  static void scv_describe(::scv::Plugin& plugin);                                               \
  const scv_library* scv_entry() {                                                               \
    static const scv_library library = {sizeof(scv_library), SCV_ABI_VERSION, SCV_LITERAL(name), \
                                        SCV_LITERAL(version),                                    \
                                        ::scv::Plugin::declare<scv_describe>};                   \
    return &library;                                                                             \
  }                                                                                              \
  static void scv_describe(::scv::Plugin& plugin)
// NOLINTEND(bugprone-macro-parentheses)
