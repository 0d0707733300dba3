#pragma once

#include <cstdint>
#include <span>

#include "base/memory/low_memory.hpp"
#include "base/memory/memory.hpp"
#include "object/method.hpp"
#include "runtime/thread.hpp"

namespace vm {

// A straight run of a method's bytecodes: control enters only at the first, and only the last may branch or call.
// A run of no bytecodes only says that its method's frame is the top one. It lasts as long as its method.
struct StepRun : LowAllocated {
  // Equal arguments give the same one. Reaches no safepoint.
  static const StepRun& of(Method& method, uint32_t bci, uint32_t length);

  InstructionRange instructions() const { return method->code().instructions(bci, end); }

  Method* method;
  uint32_t number;  // Dense, from 0, and never used again.
  uint32_t bci;
  uint32_t end;
  uint32_t length;  // In bytecodes.
};

struct TrailEntry {
  const StepRun& run() const { return *from_low<StepRun>(run_address); }

  LowAddress run_address;
  LowAddress frame;  // The low bits of Frame::address().
};

// The runs that a thread has begun since the tracer last looked. Generated code adds each before it runs, with no test
// for room: the thread's clock pauses before that can run out.
class Trail {
 public:
  static constexpr uint64_t ticks_between_pauses = 1 << 18;

  explicit Trail(Thread& thread);
  Trail(const Trail&) = delete;
  Trail& operator=(const Trail&) = delete;

  bool is_empty() const { return top() == begin(); }
  uint64_t begun_steps() const;
  void add(const StepRun& run, const Slot* frame);

  // Gives `receive` the entries for the next `steps` steps, and removes them. The thread may be part way through the
  // last run, and then the rest of that stays.
  template <typename Receive>
  void take(uint64_t steps, Receive receive) {
    const StepRun* rest = cut_after(steps);
    const LowAddress frame = rest != nullptr ? top()[-1].frame : 0;
    if (!is_empty()) receive(std::span<const TrailEntry>(begin(), top()));
    clear();
    if (rest != nullptr) append({low_address(rest), frame});
  }
  void clear() { top_ = begin(); }

 private:
  TrailEntry* begin() const { return reinterpret_cast<TrailEntry*>(entries_.begin()); }
  TrailEntry* top() const { return static_cast<TrailEntry*>(top_); }
  void append(TrailEntry entry);
  const StepRun* cut_after(uint64_t steps);

  Mapping entries_;
  void*& top_;
};

}  // namespace vm
