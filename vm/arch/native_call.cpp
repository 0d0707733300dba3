// Linux's conventions for x86-64 and AArch64 fill two register files independently, and put what is left on the stack,
// a word each, which the caller cleans. So one C signature, with every floating register and then enough integers, can
// call any function.
#include "arch/native_call.hpp"

#include <array>
#include <bit>
#include <utility>

namespace vm {
namespace {

constexpr size_t floating_registers = 8;

template <size_t>
using NativeWord = uint64_t;

// The words are those of the integer registers, and then those of the stack.
template <typename Result, size_t... word>
uint64_t call_with_words(void* function, std::span<const NativeArgument> arguments, std::index_sequence<word...>) {
  std::array<double, floating_registers> f{};
  std::array<uint64_t, sizeof...(word)> words{};
  size_t floats = 0;
  size_t integers = 0;
  size_t spilled = integer_argument_registers;
  for (const NativeArgument& argument : arguments) {
    if (argument.is_floating && floats < f.size()) {
      f[floats++] = std::bit_cast<double>(argument.bits);
    } else {
      words[!argument.is_floating && integers < integer_argument_registers ? integers++ : spilled++] = argument.bits;
    }
  }
  using Function = Result (*)(double, double, double, double, double, double, double, double, NativeWord<word>...);
  return std::bit_cast<uint64_t>(
      reinterpret_cast<Function>(function)(f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7], words[word]...));
}

template <typename Result>
uint64_t call_returning(void* function, std::span<const NativeArgument> arguments) {
  constexpr size_t usual_words = 12;
  return arguments.size() <= usual_words
             ? call_with_words<Result>(function, arguments, std::make_index_sequence<usual_words>())
             : call_with_words<Result>(function, arguments, std::make_index_sequence<max_native_arguments>());
}

}  // namespace

uint64_t call_native(void* function, std::span<const NativeArgument> arguments, bool returns_floating) {
  return returns_floating ? call_returning<double>(function, arguments) : call_returning<uint64_t>(function, arguments);
}

}  // namespace vm
