// The System V convention fills its two register files independently and puts what is left on the stack, which the
// caller cleans. So one C signature, with every register and then a block of words, can call any function.
#include "arch/native_call.hpp"

#include <array>
#include <bit>

namespace vm {
namespace {

constexpr size_t integer_registers = 6;
constexpr size_t floating_registers = 8;

// Comes back in rax and xmm0.
struct ResultRegisters {
  uint64_t rax;
  double xmm0;
};

template <size_t stack_words>
NativeResult call_with_stack(void* function, std::span<const NativeArgument> arguments) {
  std::array<uint64_t, integer_registers> i{};
  std::array<double, floating_registers> f{};
  std::array<uint64_t, stack_words> stack{};
  size_t integers = 0;
  size_t floats = 0;
  size_t words = 0;
  for (const NativeArgument& argument : arguments) {
    if (argument.is_floating && floats < f.size()) {
      f[floats++] = std::bit_cast<double>(argument.bits);
    } else if (!argument.is_floating && integers < i.size()) {
      i[integers++] = argument.bits;
    } else {
      stack[words++] = argument.bits;
    }
  }
  using Function = ResultRegisters (*)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, double, double,
                                       double, double, double, double, double, double, decltype(stack));
  const ResultRegisters result = reinterpret_cast<Function>(function)(i[0], i[1], i[2], i[3], i[4], i[5], f[0], f[1],
                                                                      f[2], f[3], f[4], f[5], f[6], f[7], stack);
  return {result.rax, std::bit_cast<uint64_t>(result.xmm0)};
}

}  // namespace

NativeResult call_native(void* function, std::span<const NativeArgument> arguments) {
  constexpr size_t usual_stack_words = 6;
  return arguments.size() <= integer_registers + usual_stack_words
             ? call_with_stack<usual_stack_words>(function, arguments)
             : call_with_stack<max_native_arguments>(function, arguments);
}

}  // namespace vm
