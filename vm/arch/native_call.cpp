// Linux's conventions for x86-64 and AArch64 fill two register files independently, and put what is left on the stack,
// a word each, which the caller cleans. So one C signature, with every floating register and then enough integers, can
// call any function. Shorter ones serve the usual functions with fewer loads.
#include "arch/native_call.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <utility>

namespace vm {
namespace {

constexpr size_t floating_argument_registers = 8;
// Those that the two pointers leave.
#ifdef __x86_64__
constexpr size_t integer_argument_registers = 4;
#else
constexpr size_t integer_argument_registers = 6;
#endif

template <typename Type, size_t>
using OnePerIndex = Type;

[[gnu::always_inline]] inline uint64_t native_word(const uint64_t* words, NativeParameter source) {
  const uint64_t* word = words + source.word;
  if (source.kind != NativeParameter::Kind::cell) return *word;
  return static_cast<uint32_t>(*word) != 0 ? reinterpret_cast<uintptr_t>(word) : 0;
}

template <typename Result, typename Floats, typename Integers>
struct NativeCaller;

// The integers are those of the registers, and then the words of the stack.
template <typename Result, size_t... floats, size_t... integers>
struct NativeCaller<Result, std::index_sequence<floats...>, std::index_sequence<integers...>> {
  static uint64_t call(const void* first, const void* second, void* function, const uint64_t* words,
                       const NativeParameter* sources) {
    using Function =
        Result (*)(const void*, const void*, OnePerIndex<double, floats>..., OnePerIndex<uint64_t, integers>...);
    const auto call_with = [&]([[maybe_unused]] auto integer_at) {
      return std::bit_cast<uint64_t>(reinterpret_cast<Function>(function)(
          first, second, std::bit_cast<double>(words[sources[floats].word])..., integer_at(integers)...));
    };
    constexpr size_t most_unrolled = 12;
    if constexpr (sizeof...(integers) <= most_unrolled) {
      return call_with([&](size_t i) { return native_word(words, sources[floating_argument_registers + i]); });
    } else {
      std::array<uint64_t, sizeof...(integers)> loaded;
      for (size_t i = 0; i < loaded.size(); i++)
        loaded[i] = native_word(words, sources[floating_argument_registers + i]);
      return call_with([&](size_t i) { return loaded[i]; });
    }
  }
};

template <size_t floats, size_t integers>
struct CallerRow {
  template <typename Result>
  static constexpr auto call =
      NativeCaller<Result, std::make_index_sequence<floats>, std::make_index_sequence<integers>>::call;
};

struct CallerChoice {
  using Caller = uint64_t (*)(const void*, const void*, void*, const uint64_t*, const NativeParameter*);

  size_t floats;
  size_t integers;
  Caller for_integer_result;
  Caller for_floating_result;
};

template <size_t floats, size_t integers>
constexpr CallerChoice caller_for{floats, integers, CallerRow<floats, integers>::template call<uint64_t>,
                                  CallerRow<floats, integers>::template call<double>};

// The first that has room is used.
constexpr std::array caller_choices{caller_for<0, 0>,
                                    caller_for<0, 2>,
                                    caller_for<0, integer_argument_registers>,
                                    caller_for<4, 2>,
                                    caller_for<0, integer_argument_registers + 2>,
                                    caller_for<floating_argument_registers, integer_argument_registers>,
                                    caller_for<floating_argument_registers, integer_argument_registers + 6>,
                                    caller_for<floating_argument_registers, 32>,
                                    caller_for<floating_argument_registers, integer_argument_registers + 255>};

}  // namespace

NativeSignature::NativeSignature(std::span<const NativeParameter> parameters, bool returns_floating)
    : sources_(floating_argument_registers + integer_argument_registers) {
  size_t floats = 0;
  size_t integers = 0;
  for (const NativeParameter& parameter : parameters) {
    const bool is_floating = parameter.kind == NativeParameter::Kind::floating;
    if (is_floating && floats < floating_argument_registers) {
      sources_[floats++] = parameter;
    } else if (!is_floating && integers < integer_argument_registers) {
      sources_[floating_argument_registers + integers++] = parameter;
    } else {
      sources_.push_back(parameter);
    }
  }
  if (sources_.size() > floating_argument_registers + integer_argument_registers)
    integers = sources_.size() - floating_argument_registers;
  const CallerChoice& choice = *std::ranges::find_if(
      caller_choices, [&](const CallerChoice& each) { return each.floats >= floats && each.integers >= integers; });
  caller_ = returns_floating ? choice.for_floating_result : choice.for_integer_result;
  sources_.resize(floating_argument_registers + choice.integers);
}

bool NativeSignature::operator<(const NativeSignature& other) const {
  return caller_ != other.caller_ ? std::less()(caller_, other.caller_) : sources_ < other.sources_;
}

}  // namespace vm
