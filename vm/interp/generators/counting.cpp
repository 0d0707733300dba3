// The instructions with which a stream charges the thread's clock, and notes its runs.
#include "interp/addresses.hpp"
#include "interp/codelet.hpp"
#include "interp/generators/generators.hpp"
#include "interp/slow_paths.hpp"
#include "interp/trail.hpp"

namespace vm::generate {

using enum Reg;
using enum BasicType;

// Pays in advance for the run that follows. If an alarm is near, the run is left to the traced stream, unpaid.
// The argument says whether the countdown's low half is tested too.
void charge(Codelet& c, TemplateArg arg) {
  const Address countdown = in_thread(offsetof(ThreadContext, countdown));
  const Label is_near = c.masm.out_of_line([&c] {
    c.stubs.call_runtime(slow_path::begin_single_steps, FrameState::label);
    c.stubs.resume_at_anchor();
  });
  c.masm.load(long_, t0, countdown);
  c.masm.arithmetic(Arithmetic::sub, long_, t0, t0, c.word(&layout::Charge::low_half));
  c.masm.branch(Condition::less, long_, t0, 0, is_near);
  if (arg.as<bool>()) c.masm.branch(Condition::less, int_, t0, 0, is_near);
  c.masm.store(long_, countdown, t0);
}

// The argument says whether the entry has the frame.
void note_run(Codelet& c, TemplateArg arg) {
  const Address trail_top = in_thread(offsetof(ThreadContext, trail_top));
  c.masm.load(long_, t6, trail_top);
  const Reg run = c.load_word(&layout::RunNote::run);
  c.masm.store(int_, at(t6, offsetof(TrailEntry, run_address)), run);
  if (!arg.as<bool>()) c.masm.load(int_, t7, at(run, offsetof(StepRun, length)));
  c.masm.store(int_, at(t6, offsetof(TrailEntry, frame_or_length)), arg.as<bool>() ? frame : t7);
  c.masm.load_address(t6, at(t6, sizeof(TrailEntry)));
  c.masm.store(long_, trail_top, t6);
}

void count_run(Codelet& c, TemplateArg /*arg*/) {
  const Address times{c.load_word(&layout::RunNote::run)};
  c.masm.load(long_, t6, times);
  c.masm.arithmetic(Arithmetic::add, long_, t6, t6, in_thread(offsetof(ThreadContext, run_weight)));
  c.masm.store(long_, times, t6);
}

}  // namespace vm::generate
