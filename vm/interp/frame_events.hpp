#pragma once

#include <cstdint>
#include <vector>

#include "interp/bytecode_tracer.hpp"

namespace vm {

// Makes one thread's FrameEvents from its chosen bytecodes. It hears of them whether or not they are counted as steps,
// since a gate may open or close during a call. A call that was shown is always ended.
class FrameEvents {
 public:
  void before_step(BytecodeClosure& closure, const Step& step, uint8_t marks, bool is_counted);
  void after_step(BytecodeClosure& closure, const Step& step, uint8_t marks, bool is_counted);
  void note_exception(BytecodeClosure& closure, const FrameEvent& event, bool is_counted);
  // Its frames have been thawed that many slots from where they were.
  void move_frames(ptrdiff_t distance);

 private:
  struct Call {
    const Slot* frame;
    bool was_shown;
  };
  // Its object is on the stack at the frame's next bytecode. A class's initialiser may run meanwhile.
  struct Allocation {
    const Slot* frame;
    uint64_t step;
    uint32_t bci;
  };

  void end_call(BytecodeClosure& closure, const FrameEvent& event);

  // Oldest first. They tell a call from a jump to the first bytecode, and an allocation from a jump past it.
  std::vector<Call> calls_;
  std::vector<Allocation> allocations_;
};

}  // namespace vm
