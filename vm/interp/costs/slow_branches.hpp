#pragma once

#include <cstdint>

#include "bytecode/method_body.hpp"

namespace vm {

// A stretch of a method that only a miss leads to. It may be empty.
struct SlowBranch {
  bool is_empty() const { return start == end; }
  bool holds(uint32_t bci) const { return bci >= start && bci < end; }

  uint32_t start = 0;
  uint32_t end = 0;
};

// The side of the first test after a miss that holds its fill. Two forms are known: `if (missed) { fill; ... }`, and
// `if (found) return; fill; ...`.
SlowBranch slow_branch_of(const MethodBody& code, uint32_t miss_bci, uint32_t fill_bci);
// The innermost loop around the instruction that ends with a jump back, as `while` and `for` do.
SlowBranch loop_around(const MethodBody& code, uint32_t bci);

}  // namespace vm
