#include "interp/strands.hpp"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "base/memory/memory_reserve.hpp"
#include "interp/costs/gates.hpp"
#include "interp/interpreter.hpp"
#include "interp/step_ledger.hpp"
#include "runtime/continuations/continuation.hpp"
#include "runtime/vm_events.hpp"

namespace vm {
namespace {

constexpr const char* changing_strands = "while a continuation was traced";

// While its continuation runs, it holds those of the thread instead.
struct Strand : Attachment {
  uint32_t number = 0;
  uint64_t steps = 0;
  const Slot* stack_base = nullptr;
  FrameEvents events;
  Gate gate;
};

Strand& strand_of(const ContinuationEntry& entry) {
  return ContinuationData::of(entry.continuation).trace_data.get<Strand>();
}

// Any other continuation is part of the thread that runs it, and only its calls are its own.
void exchange(StepAccount& account, Strand& strand, bool is_virtual_thread) {
  std::swap(account.events, strand.events);
  if (!is_virtual_thread) return;
  std::swap(account.number, strand.number);
  std::swap(account.steps, strand.steps);
  std::swap(account.stack_base, strand.stack_base);
  std::swap(account.gate, strand.gate);
  // A bill may have been closed meanwhile.
  if (account.gate.opener == nullptr) account.gate.work_for(account.gate.bill, account.gate.hiring);
}

// A profile knows a thread's callers from their runs, and these have had none on this stack.
void show_callers(StepAccount& account, const Thread& thread) {
  std::vector<TrailEntry> callers;
  for (FrameIterator frame(thread); !frame.done() && frame->address() >= account.gate.opener; frame.next()) {
    if (frame->has_bci())
      callers.push_back(account.trail->entry_for(StepRun::of(*frame->method, 0, 0), low_address(frame->address())));
  }
  std::ranges::reverse(callers);
  account.show_callers(callers);
}

void take_strand(ContinuationEntry& entry, bool is_first) {
  if (BytecodeTracer::closure() == nullptr) return;
  const UnfailingAllocation unfailing(changing_strands);
  Thread& thread = Thread::current();
  StepAccount& account = StepAccount::of(thread);
  Strand& strand = strand_of(entry);
  const std::lock_guard lock(Interpreter::get().ledger.mutex);
  account.settle();
  const ptrdiff_t distance = is_first ? 0 : entry.base - strand.stack_base;
  strand.stack_base = entry.base;
  strand.events.move_frames(distance);
  if (strand.gate.opener != nullptr) strand.gate.opener += distance;
  if (entry.is_virtual_thread && BytecodeTracer::has_gate()) gates::pass_to_virtual(account, strand.gate, is_first);
  exchange(account, strand, entry.is_virtual_thread);
  account.follow_gate();
  if (!is_first && BytecodeTracer::trail_detail() == TrailDetail::callers) show_callers(account, thread);
}

void give_strand_back(ContinuationEntry& entry) {
  if (BytecodeTracer::closure() == nullptr) return;
  const UnfailingAllocation unfailing(changing_strands);
  StepAccount& account = StepAccount::of(Thread::current());
  Strand& strand = strand_of(entry);
  if (!entry.is_virtual_thread) gates::leave(entry.base);
  const std::lock_guard lock(Interpreter::get().ledger.mutex);
  account.settle();
  exchange(account, strand, entry.is_virtual_thread);
  if (entry.is_virtual_thread && BytecodeTracer::has_gate()) account.first_uses.resume();
  account.follow_gate();
}

}  // namespace

void follow_continuations(VmEvents& events) {
  events.continuation_enters.listen([](ContinuationEntry& entry) { take_strand(entry, true); });
  events.continuation_resumes.listen([](ContinuationEntry& entry) { take_strand(entry, false); });
  events.continuation_leaves.listen(give_strand_back);
  events.continuation_ends.listen(give_strand_back);
}

}  // namespace vm
