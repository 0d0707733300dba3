#pragma once

#include <optional>

#include "debug/protocol/quest.hpp"
#include "debug/target/run_clock.hpp"
#include "debug/values/stopped_run.hpp"
#include "trace/frame_values.hpp"

namespace vm::debugger {

// The newest frame of the thread that has the turn, at one moment.
struct Sight {
  Method& method() const { return *frame.method; }
  Instruction instruction() const { return frame.method->code().at(bci); }
  FrameAddress address() const { return {position.thread, actor().offset_of(frame)}; }
  const RunThread& actor() const { return DebuggedThread::of(thread).thread; }
  bool is_throw() const { return position.moment.phase != Moment::Phase::bytecode; }
  // The thread's previous bytecode, if it was one of this very frame.
  std::optional<uint32_t> previous_bci() const;
  // That many slots down the operand stack, of which the top one is 1. A long or a double is at its deeper slot.
  TypedValue operand(uint32_t depth) const;
  TypedValue local(int32_t slot) const;  // Both are void if the slot holds nothing.
  // The first slot that the operand stack does not use.
  int32_t stack_end() const;

  Thread& thread;
  Frame frame;
  uint32_t bci;
  Position position;
};

int32_t end_of_stack(const Frame& frame);
Whereabouts whereabouts_of(const RunThread& thread, const Method& method, uint32_t bci, Position position);

PortableValue portable(const TypedValue& value);
// Nothing if it is an object that is not there at this point of the run.
std::optional<TypedValue> typed(PortableValue value);

}  // namespace vm::debugger
