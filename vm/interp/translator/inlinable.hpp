#pragma once

#include <optional>
#include <set>

#include "interp/translator/operation.hpp"

namespace vm {

// A method whose usual paths can run in its caller's frame.
//
// Those paths have no call, allocation or loop, so no collection or stack walk ever sees them. Whatever else the method
// does, a fault too, is done by calling it after all. That starts it again, so nothing may have been written by then.
struct Inlinable {
  // `depth` is 1 for the callee of the method that is being tuned.
  static std::optional<Inlinable> of(Method& callee, uint8_t depth);

  bool may_fail(const Operation& operation) const;
  bool writes_slot(uint32_t slot) const;

  Program program;
  std::set<BlockId> usual_blocks;
  uint64_t unusual_runs = 0;  // How often the profile saw it leave those.
};

}  // namespace vm
