#pragma once

#include "interp/profile.hpp"

namespace vm {

// The tier above the interpreter. It is called when one of a profile's countdowns has run out, and starts that again.
// Each call may reach a safepoint. It returns a stream in which the frame is to go on before its next one, or 0.
class HotCodeHandler {
 public:
  virtual LowAddress on_hot_method(Method& method, Profile& profile) = 0;
  virtual LowAddress on_hot_loop(Method& method, Profile& profile, uint32_t bci, Slot* frame) = 0;

 protected:
  ~HotCodeHandler() = default;
};

}  // namespace vm
