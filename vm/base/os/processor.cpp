#include "base/os/processor.hpp"

#include <asmjit/core.h>

#include <array>

#include "base/settings/options.hpp"

namespace vm {

std::atomic<uint32_t> detail::usable_cpu_features = 0;

std::span<const char* const> cpu_feature_names() {
  static constexpr std::array names{"ssse3", "sse4.1", "sse4.2", "popcnt", "lzcnt", "bmi1", "bmi2",    "adx",
                                    "avx2",  "fma",    "aes",    "pclmul", "sha",   "vaes", "vpclmul", "avx512"};
  static_assert(names.size() == static_cast<size_t>(CpuFeature::avx512) + 1);
  return names;
}

uint32_t detail::detect_cpu_features() {
  constexpr uint32_t known = 1U << 31;
  if (!asmjit::Environment::host().isFamilyX86()) return usable_cpu_features = known;
  const auto& cpu = asmjit::CpuInfo::host().features().x86();
  // Skylake's set, and the byte permutations and 52-bit products that Ice Lake and Zen 4 added.
  const bool has_avx512 = cpu.hasAVX512_F() && cpu.hasAVX512_BW() && cpu.hasAVX512_DQ() && cpu.hasAVX512_VL() &&
                          cpu.hasAVX512_VBMI() && cpu.hasAVX512_IFMA();
  const std::array present{cpu.hasSSSE3(), cpu.hasSSE4_1(), cpu.hasSSE4_2(),     cpu.hasPOPCNT(),
                           cpu.hasLZCNT(), cpu.hasBMI(),    cpu.hasBMI2(),       cpu.hasADX(),
                           cpu.hasAVX2(),  cpu.hasFMA(),    cpu.hasAESNI(),      cpu.hasPCLMULQDQ(),
                           cpu.hasSHA(),   cpu.hasVAES(),   cpu.hasVPCLMULQDQ(), has_avx512};
  uint32_t found = 0;
  for (size_t i = 0; i < present.size(); i++) found |= static_cast<uint32_t>(present[i]) << i;
  return usable_cpu_features = known | (found & ~options().hidden_cpu_features);
}

}  // namespace vm
