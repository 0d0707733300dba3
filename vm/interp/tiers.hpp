#pragma once

#include "interp/profile.hpp"

namespace vm {

// The tier above the interpreter. It is called when one of a profile's countdowns has run out, and must restart that
// countdown. Either function may reach a safepoint. It returns the entry of compiled code, as a stream, or 0. The frame
// must get there with no further safepoint, at which the code could be discarded.
class HotCodeHandler {
 public:
  virtual LowAddress on_hot_method(Method& method, Profile& profile) = 0;
  virtual LowAddress on_hot_loop(Method& method, Profile& profile, uint32_t bci, Slot* frame) = 0;

 protected:
  ~HotCodeHandler() = default;
};

}  // namespace vm
