// The instructions with which a stream charges the thread's clock, and notes its runs.
#include "interp/addresses.hpp"
#include "interp/codelet.hpp"
#include "interp/generators/generators.hpp"
#include "interp/slow_paths.hpp"
#include "interp/trail.hpp"

namespace vm::generate {

using enum Reg;
using enum BasicType;

namespace {

constexpr Address clock_countdown{thread, offsetof(ThreadContext, countdown)};

// The frame goes on wherever the function leaves its anchor.
Label detour_through(Codelet& c, void (*function)()) {
  return c.masm.out_of_line([&c, function] {
    c.stubs.call_runtime(function, FrameState::label);
    c.stubs.resume_at_anchor();
  });
}

// Leaves in t0 what the countdown is to become. If an alarm is near, the run is left to the traced stream, unpaid.
void subtract_charge(Codelet& c, bool tests_low_half) {
  const Label is_near = detour_through(c, slow_path::begin_single_steps);
  c.masm.load(long_, t0, clock_countdown);
  c.masm.arithmetic(Arithmetic::sub, long_, t0, t0, c.word(&layout::Charge::low_half));
  c.masm.branch(Condition::less, long_, t0, 0, is_near);
  if (tests_low_half) c.masm.branch(Condition::less, int_, t0, 0, is_near);
}

}  // namespace

// Pays in advance for the run that follows. The argument says whether the countdown's low half is tested too.
void charge(Codelet& c, TemplateArg arg) {
  subtract_charge(c, arg.as<bool>());
  c.masm.store(long_, clock_countdown, t0);
}

// The same for a run that begins at an AccessSite.
void charge_at_access(Codelet& c, TemplateArg /*arg*/) {
  subtract_charge(c, false);
  c.masm.load(int_, t6, c.word(&layout::ChargeAtAccess::table_cell));
  c.masm.load(long_, t6, {t6});
  c.masm.load(int_, t7, c.word(&layout::ChargeAtAccess::counter_offset));
  c.masm.arithmetic(Arithmetic::add, long_, t6, t6, t7);
  c.masm.count_down(int_, {t6}, detour_through(c, slow_path::reach_access));
  c.masm.store(long_, clock_countdown, t0);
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
