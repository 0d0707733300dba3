#pragma once

#include <span>
#include <vector>

#include "object/value.hpp"
#include "opto/graph/node.hpp"

namespace vm::opto {

// A frame state, and the values of its slots.
struct FrameValues {
  const StateNode* state;
  std::vector<Value> slots;
};

// Has the interpreter finish the frames, which come innermost first, and returns or throws as the outermost does.
// `result` or `exception` is from the call that the innermost was in. The frames' locks are the thread's latest.
Value finish_in_interpreter(std::span<FrameValues> frames, Value result, Handle exception);

}  // namespace vm::opto
