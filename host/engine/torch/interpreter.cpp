#include "host/engine/torch/interpreter.hpp"

#include <ATen/ops/abs.h>
#include <ATen/ops/acos.h>
#include <ATen/ops/add.h>
#include <ATen/ops/addcmul.h>
#include <ATen/ops/asin.h>
#include <ATen/ops/atan.h>
#include <ATen/ops/atan2.h>
#include <ATen/ops/cos.h>
#include <ATen/ops/cosh.h>
#include <ATen/ops/div.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/eq.h>
#include <ATen/ops/exp.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/hypot.h>
#include <ATen/ops/le.h>
#include <ATen/ops/log.h>
#include <ATen/ops/lt.h>
#include <ATen/ops/mul.h>
#include <ATen/ops/neg.h>
#include <ATen/ops/pow.h>
#include <ATen/ops/scalar_tensor.h>
#include <ATen/ops/sign.h>
#include <ATen/ops/sin.h>
#include <ATen/ops/sinh.h>
#include <ATen/ops/sqrt.h>
#include <ATen/ops/sub.h>
#include <ATen/ops/tan.h>
#include <ATen/ops/tanh.h>
#include <ATen/ops/where.h>

#include <stdexcept>

namespace scvhost::tensors {
namespace {

using at::Tensor;

/// `compute`, into `out`, which may be one of the operands.
const Tensor& compute_into(Tensor& out, Op op, const Tensor& a, const Tensor& b, const Tensor& c) {
  switch (op) {
    case Op::add: return at::add_out(out, a, b);
    case Op::sub: return at::sub_out(out, a, b);
    case Op::mul: return at::mul_out(out, a, b);
    case Op::div: return at::div_out(out, a, b);
    case Op::pow: return at::pow_out(out, a, b);
    case Op::atan2: return at::atan2_out(out, a, b);
    case Op::hypot: return at::hypot_out(out, a, b);
    case Op::min: return at::where_out(out, b.lt(a), b, a);
    case Op::max: return at::where_out(out, a.lt(b), b, a);
    case Op::less: return at::lt_out(out, a, b);
    case Op::less_equal: return at::le_out(out, a, b);
    case Op::equal: return at::eq_out(out, a, b);
    case Op::neg: return at::neg_out(out, a);
    case Op::sqrt: return at::sqrt_out(out, a);
    case Op::exp: return at::exp_out(out, a);
    case Op::log: return at::log_out(out, a);
    case Op::sin: return at::sin_out(out, a);
    case Op::cos: return at::cos_out(out, a);
    case Op::tan: return at::tan_out(out, a);
    case Op::asin: return at::asin_out(out, a);
    case Op::acos: return at::acos_out(out, a);
    case Op::atan: return at::atan_out(out, a);
    case Op::sinh: return at::sinh_out(out, a);
    case Op::cosh: return at::cosh_out(out, a);
    case Op::tanh: return at::tanh_out(out, a);
    case Op::sech: return at::cosh_out(out, a).reciprocal_();
    // On the CPU, LibTorch's erf in float32 is an approximation that loses digits near zero.
    case Op::erf: return out.copy_(a.to(at::kDouble).erf());
    case Op::abs: return at::abs_out(out, a);
    case Op::sign: return at::sign_out(out, a);
    case Op::copy: return out.copy_(a);
    case Op::where: return at::where_out(out, a.ne(0), b, c);
    case Op::mul_add: return at::addcmul_out(out, c, a, b);
    case Op::neg_mul_add: return at::addcmul_out(out, c, a, b, -1);
    case Op::constant:
    case Op::symbol:
    case Op::call: break;
  }
  throw std::logic_error("this is not an elementary operation");
}

void call_into(Tensor& out, const Callback& callback, const std::vector<Tensor>& slots) {
  Columns arguments;
  for (const Slot slot : callback.args) {
    Column& column = arguments.emplace_back(out.numel());
    at::from_blob(column.data(), out.sizes(), at::kDouble).copy_(slots[slot]);
  }
  Column values = callback.evaluate(arguments);
  out.copy_(at::from_blob(values.data(), out.sizes(), at::kDouble));
}

}  // namespace

void Interpreter::run(const Tape& tape, const Operands& operands) {
  const at::IntArrayRef shape = operands.back().sizes().slice(2);
  const at::TensorOptions options = operands.back().options();
  std::vector<Tensor> slots = slots_of(operands);
  for (const double constant : tape.constants) {
    // By way of float64, as LibTorch refuses a scalar that overflows float32.
    slots.push_back(
        at::scalar_tensor(constant, options.dtype(at::kDouble)).to(options).expand(shape));
  }
  while (slots.size() < tape.slots()) slots.push_back(at::empty(shape, options));
  for (const auto& [op, result, args] : tape.code) {
    if (op == Op::call) {
      call_into(slots[result], tape.callbacks[args[0]], slots);
    } else {
      compute_into(slots[result], op, slots[args[0]], slots[args[1]], slots[args[2]]);
    }
  }
}

}  // namespace scvhost::tensors
