#pragma once

#include <atomic>
#include <cstdint>
#include <span>

namespace vm {

// The optional instructions of x86-64 that the VM can use. No other machine has any of them.
enum class CpuFeature : uint8_t {
  ssse3,
  sse4_1,
  sse4_2,
  popcnt,
  lzcnt,
  bmi1,
  bmi2,
  adx,
  avx2,
  fma,
  aes,
  pclmul,
  sha,
  vaes,
  vpclmul,
  avx512,
};

// As --cpu-without takes them, in the enumeration's order.
std::span<const char* const> cpu_feature_names();

namespace detail {
extern std::atomic<uint32_t> usable_cpu_features;  // 0 until they are known.
uint32_t detect_cpu_features();
}  // namespace detail

// Whether the processor has the instructions, and the run may use them. CPUID is slow under a hypervisor, so it waits
// for the first question.
inline bool has_cpu_feature(CpuFeature feature) {
  uint32_t usable = detail::usable_cpu_features.load(std::memory_order_relaxed);
  if (usable == 0) [[unlikely]]
    usable = detail::detect_cpu_features();
  return (usable >> static_cast<int>(feature) & 1) != 0;
}

}  // namespace vm
