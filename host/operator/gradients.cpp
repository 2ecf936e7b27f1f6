#include "host/operator/gradients.hpp"

#include <torch/csrc/autograd/autograd.h>
#include <torch/csrc/autograd/custom_function.h>

namespace scvhost {
namespace {

using torch::autograd::AutogradContext;

struct Kept : torch::CustomClassHolder {
  explicit Kept(PullBack rule) : pull_back(std::move(rule)) {}
  PullBack pull_back;
};

struct Computed {
  at::Tensor value;
  PullBack pull_back;
};

struct OwnRule : torch::autograd::Function<OwnRule> {
  static at::Tensor forward(AutogradContext* context, at::TensorList /*inputs*/,
                            const Computed& computed) {
    context->saved_data["rule"] =
        c10::IValue::make_capsule(c10::make_intrusive<Kept>(computed.pull_back));
    return computed.value;
  }

  static Tensors backward(AutogradContext* context, const Tensors& adjoints) {
    const auto kept = std::exchange(context->saved_data["rule"], {}).toCapsule();
    Tensors pulled = static_cast<const Kept&>(*kept).pull_back(adjoints[0]);
    pulled.emplace_back();  // For `computed`
    return pulled;
  }
};

}  // namespace

at::Tensor with_pull_back(const at::Tensor& value, const Tensors& inputs, PullBack pull_back) {
  return OwnRule::apply(at::TensorList(inputs), Computed{value, std::move(pull_back)});
}

at::Tensor gradient_of(const at::Tensor& result, const at::Tensor& input) {
  const c10::AutoGradMode recording(true);
  c10::AutogradState::get_tls_state().set_multithreading_enabled(false);
  return torch::autograd::grad({result}, {input})[0];
}

}  // namespace scvhost
