#pragma once

#include <string_view>

#include "interp/profile.hpp"
#include "runtime/frames.hpp"

namespace vm {

// The tier above the interpreter. It is called when one of a profile's countdowns has run out, and must restart that
// countdown. Either function may reach a safepoint. It returns the entry of compiled code, as a stream, or 0. The frame
// must get there with no further safepoint, at which the code could be discarded.
class HotCodeHandler {
 public:
  virtual LowAddress on_hot_method(Method& method, Profile& profile) = 0;
  virtual LowAddress on_hot_loop(Method& method, Profile& profile, uint32_t bci, Slot* frame) = 0;

  // While the world is stopped.
  virtual void discard_all_code(std::string_view reason) = 0;
  // The frame is compiled. It goes on in the interpreter once it is on top again.
  virtual void deoptimize(const Frame& frame) = 0;

 protected:
  ~HotCodeHandler() = default;
};

}  // namespace vm
