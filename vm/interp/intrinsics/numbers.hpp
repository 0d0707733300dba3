#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>

#include "base/os/processor.hpp"
#include "interp/intrinsics/body.hpp"

// Arithmetic whose result the specification fixes to the bit. base/math/ has the functions that it leaves some room.
namespace vm::intrinsic_body {

template <typename T>
int32_t bit_count(T value) {
  return std::popcount(value);
}

template <typename T>
int32_t leading_zeros(T value) {
  return std::countl_zero(value);
}

template <typename T>
int32_t trailing_zeros(T value) {
  return std::countr_zero(value);
}

inline int64_t multiply_high(int64_t left, int64_t right) {
  return static_cast<int64_t>(static_cast<__int128>(left) * right >> 64);
}

// This clears the sign of a NaN too, as HotSpot does, although JDK 17's bytecode would keep it.
inline double absolute(double value) { return std::fabs(value); }

inline double sqrt(double value) { return std::sqrt(value); }

// The values are those of ROUNDSD's operand.
enum class Rounding : uint8_t { nearest = 8, down, up };

// Declines for a NaN, so that the method decides which NaN comes back.
template <Rounding rounding>
std::optional<double> rounded(double value) {
  if (std::isnan(value)) return {};
#ifdef __x86_64__
  if (has_cpu_feature(CpuFeature::sse4_1)) {
    asm("roundsd %1, %0, %0" : "+x"(value) : "i"(static_cast<int>(rounding)));
    return value;
  }
#endif
  return rounding == Rounding::down ? std::floor(value)
         : rounding == Rounding::up ? std::ceil(value)
                                    : std::rint(value);
}

// The C library uses the processor's instruction if there is one. Machines differ in which NaN they give.
template <typename T>
T fused_multiply_add(T left, T right, T addend) {
  const T result = std::fma(left, right, addend);
  return std::isnan(result) ? std::numeric_limits<T>::quiet_NaN() : result;
}

// Writes the decimal form so that it ends before `end`, and says where it starts.
template <typename T>
std::optional<int32_t> write_decimal(T value, int32_t end, Array<char> text) {
  auto rest = static_cast<std::make_unsigned_t<T>>(value);
  if (value < 0) rest = -rest;
  // If it declines late, the method writes the same digits again before it throws.
  if (static_cast<size_t>(end) > text.size()) return {};
  for (; rest >= 100 && end >= 2; rest /= 100) {
    text[--end] = static_cast<char>('0' + rest % 100 % 10);
    text[--end] = static_cast<char>('0' + rest % 100 / 10);
  }
  if (rest >= 100 || end < (rest >= 10 ? 2 : 1) + (value < 0 ? 1 : 0)) return {};
  text[--end] = static_cast<char>('0' + rest % 10);
  if (rest >= 10) text[--end] = static_cast<char>('0' + rest / 10);
  if (value < 0) text[--end] = '-';
  return end;
}

}  // namespace vm::intrinsic_body
