#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "base/os/processor.hpp"

// A routine is written once, as `template <size_t width> static run(...)` in a struct, and compiled for each width of
// vector. It and its helpers are always inlined, so that they take on the instructions of the function that runs them.
// So no vector ever crosses a call, and GCC's warning about how it would be passed does not apply.
#pragma GCC diagnostic ignored "-Wpsabi"

namespace vm::crypto {

// `width` is in bytes.
template <typename Element, size_t width>
struct VectorOf {
  using Type [[gnu::vector_size(width)]] = Element;
};

template <typename Element, size_t width>
using Vector = typename VectorOf<Element, width>::Type;

// These need no alignment.
template <typename T>
[[gnu::always_inline]] inline T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <typename T>
[[gnu::always_inline]] inline void store(void* to, const T& value) {
  std::memcpy(to, &value, sizeof value);
}

// The widest that the run may use.
inline size_t vector_width() {
  using enum CpuFeature;
  if (!has_cpu_feature(avx2) || !has_cpu_feature(bmi1) || !has_cpu_feature(bmi2)) return 16;
  return has_cpu_feature(avx512) ? 64 : 32;
}

#ifdef __x86_64__
// A compiler emits the instructions for AES and for carry-less products only where a routine asks for them.
template <typename Routine, typename... Arguments>
[[gnu::target("avx2,bmi,bmi2,aes,pclmul,vaes,vpclmulqdq"), gnu::flatten]] auto run_with_avx2(Arguments... arguments) {
  return Routine::template run<32>(arguments...);
}

template <typename Routine, typename... Arguments>
[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl,bmi,bmi2,aes,pclmul,vaes,vpclmulqdq"), gnu::flatten]] auto
run_with_avx512(Arguments... arguments) {
  return Routine::template run<64>(arguments...);
}
#endif

// For a routine that gains from the newer scalar instructions, or from vectors of up to 32 bytes.
template <typename Routine, typename... Arguments>
auto run_up_to_avx2(Arguments... arguments) {
#ifdef __x86_64__
  if (vector_width() >= 32) return run_with_avx2<Routine>(arguments...);
#endif
  return Routine::template run<16>(arguments...);
}

template <typename Routine, typename... Arguments>
auto run_widest(Arguments... arguments) {
#ifdef __x86_64__
  if (vector_width() == 64) return run_with_avx512<Routine>(arguments...);
#endif
  return run_up_to_avx2<Routine>(arguments...);
}

}  // namespace vm::crypto
