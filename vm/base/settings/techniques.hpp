#pragma once

#include <cstdint>
#include <span>

#include "base/settings/options.hpp"

namespace vm {

// The folding rules and other ways of saving dispatches, and the compiler's larger passes, each of which --disable=NAME
// turns off.
enum class Technique : uint8_t {
  pending_operands,
  field_operands,
  element_operands,
  sum_operands,
  store_folding,
  cached_results,
  branch_fusion,
  increment_fusion,
  product_fusion,
  return_fusion,
  jump_shortening,
  switch_tables,
  constant_statics,
  call_folding,
  entry_guess,
  handle_calls,
  intrinsics,
  direct_sites,
  charged_entries,
  retranslation,
  tuning,
  inlining,
  pinned_locals,
  pinned_targets,
  paired_codelets,
  known_objects,
  frame_sizes,
  escape_analysis,
  unrolling,
  vectors,
};

struct TechniqueInfo {
  const char* name;
  const char* summary;
};

// In the enumeration's order.
std::span<const TechniqueInfo> technique_table();

inline bool uses(Technique technique) {
  return (options().disabled_techniques >> static_cast<int>(technique) & 1) == 0;
}

}  // namespace vm
