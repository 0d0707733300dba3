#pragma once

#include "debug/dap/disassembly.hpp"
#include "debug/dap/handles.hpp"
#include "debug/dap/source_table.hpp"
#include "debug/engine/engine.hpp"

namespace vm::debugger::dap {

// Threads and their frames. An editor offers to step back only in a stopped thread, so a run that has ended is shown
// as one thread with a label for its frame.
class Stacks {
 public:
  Stacks(Engine& engine, SourceTable& sources, Disassembly& disassembly)
      : engine_(engine), sources_(sources), disassembly_(disassembly) {}

  // These two answer `threads` and `stackTrace`.
  Json threads();
  Json trace(const Arguments& arguments);

  uint32_t stopped_thread() const;
  FrameId frame(int64_t id) { return frames_.at(id); }
  // That of `frameId`, or else the stopped thread's newest.
  FrameId chosen_frame(const Arguments& arguments);
  void forget() { frames_.forget(); }

 private:
  Engine& engine_;
  SourceTable& sources_;
  Disassembly& disassembly_;
  Handles<FrameId> frames_{"frame"};
};

inline bool has_ended(const Engine& engine) { return engine.stop().cause == Stop::Cause::end; }

}  // namespace vm::debugger::dap
