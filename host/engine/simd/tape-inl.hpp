// The tape interpreter. Each instruction is a short loop, which pays for its dispatch.
// Highway includes this once per target, hence the toggling guard.
#if defined(SCV_TAPE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SCV_TAPE_INL
#undef SCV_TAPE_INL
#else
#define SCV_TAPE_INL
#endif

#include "host/engine/simd/kernels.hpp"
#include "host/engine/simd/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace scvhost::simd::HWY_NAMESPACE {

template <Op Function, typename V>
HWY_INLINE V compute_lanes(V a, V b, V c) {
  const V zero = all<V>(0);
  const V one = all<V>(1);
  // clang-format off
  if constexpr (Function == Op::add) return hn::Add(a, b);
  else if constexpr (Function == Op::sub) return hn::Sub(a, b);
  else if constexpr (Function == Op::mul) return hn::Mul(a, b);
  else if constexpr (Function == Op::div) return hn::Div(a, b);
  else if constexpr (Function == Op::min) return hn::IfThenElse(hn::Lt(b, a), b, a);
  else if constexpr (Function == Op::max) return hn::IfThenElse(hn::Lt(a, b), b, a);
  else if constexpr (Function == Op::less) return hn::IfThenElseZero(hn::Lt(a, b), one);
  else if constexpr (Function == Op::less_equal) return hn::IfThenElseZero(hn::Le(a, b), one);
  else if constexpr (Function == Op::equal) return hn::IfThenElseZero(hn::Eq(a, b), one);
  else if constexpr (Function == Op::neg) return hn::Neg(a);
  else if constexpr (Function == Op::sqrt) return hn::Sqrt(a);
  else if constexpr (Function == Op::abs) return hn::Abs(a);
  else if constexpr (Function == Op::sign) return hn::IfThenElseZero(hn::Gt(hn::Abs(a), zero), hn::CopySign(one, a));
  else if constexpr (Function == Op::copy) return a;
  else if constexpr (Function == Op::where) return hn::IfThenElse(hn::Eq(a, zero), c, b);
  else if constexpr (Function == Op::mul_add) return hn::MulAdd(a, b, c);
  else if constexpr (Function == Op::neg_mul_add) return hn::NegMulAdd(a, b, c);
  else return elementary<Function>(a, b);
  // clang-format on
}

/// A constant is one tile, read again and again: its step is zero.
template <typename T>
struct Operand {
  const T* data;
  std::size_t step;
};

template <typename T, Op Function>
void run_instruction(T* out, Operand<T> a, Operand<T> b, Operand<T> c, std::size_t tiles) {
  const Tag<T> d;
  for (; tiles > 0; --tiles) {
    HWY_UNROLL(4)
    for (std::size_t n = 0; n < tile<T>; n += lanes<T>) {
      const auto result = compute_lanes<Function>(
          hn::LoadU(d, a.data + n), hn::LoadU(d, b.data + n), hn::LoadU(d, c.data + n));
      hn::StoreU(result, d, out + n);
    }
    out += tile<T>;
    a.data += a.step;
    b.data += b.step;
    c.data += c.step;
  }
}

/// Callbacks work in float64, whatever the precision of the engine.
template <typename T, typename Operands>
void run_callback(const Callback& callback, T* out, const Operands& operand, std::size_t tiles) {
  Columns arguments;
  for (const Slot slot : callback.args) {
    const auto [data, step] = operand(slot);
    Column& column = arguments.emplace_back(tiles * tile<T>);
    for (std::size_t k = 0; k < tiles; ++k)
      std::copy_n(data + k * step, tile<T>, &column[k * tile<T>]);
  }
  std::ranges::copy(callback.evaluate(arguments), out);
}

constexpr auto first_op = static_cast<std::size_t>(Op::add);
constexpr auto op_count = static_cast<std::size_t>(Op::neg_mul_add) + 1 - first_op;

template <typename T, std::size_t... K>
constexpr auto instruction_table(std::index_sequence<K...> /*ops*/) {
  return std::array{run_instruction<T, static_cast<Op>(first_op + K)>...};
}

template <typename T>
void run_tape(const Tape& tape, T** slots, std::size_t count, T* scratch) {
  static constexpr auto instructions = instruction_table<T>(std::make_index_sequence<op_count>());
  constexpr std::size_t chunk = tape_vectors * lanes<T>;
  const std::size_t ends = tape.first_constant();
  const std::size_t constants = tape.constants.size();
  for (std::size_t k = 0; k < constants + tape.temporaries; ++k) {
    slots[ends + k] = scratch;
    if (k < constants) std::fill_n(scratch, tile<T>, static_cast<T>(tape.constants[k]));
    scratch += k < constants ? tile<T> : chunk;
  }
  const auto operand = [&](Slot slot) {
    return Operand<T>{slots[slot], slot - ends < constants ? 0 : tile<T>};
  };
  for (std::size_t done = 0; done < count; done += chunk) {
    const std::size_t tiles = std::min(chunk, count - done) / tile<T>;
    for (const auto& [op, result, args] : tape.code) {
      if (op == Op::call) [[unlikely]] {
        run_callback(tape.callbacks[args[0]], slots[result], operand, tiles);
        continue;
      }
      instructions[static_cast<std::size_t>(op) - first_op](
          slots[result], operand(args[0]), operand(args[1]), operand(args[2]), tiles);
    }
    for (std::size_t k = 0; k < ends; ++k) slots[k] += tiles * tile<T>;
  }
}

}  // namespace scvhost::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
