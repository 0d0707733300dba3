// The instructions with which a stream charges the thread's clock, and notes its runs.
#include "interp/addresses.hpp"
#include "interp/codelet.hpp"
#include "interp/generators/generators.hpp"
#include "interp/protocol/trail_entries.hpp"
#include "interp/slow_paths.hpp"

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

void note_run(Codelet& c, TemplateArg /*arg*/) {
  protocol::add_to_trail(c.masm, c.word(&layout::RunNote::run), 0, t0, t1);
}

void count_run(Codelet& c, TemplateArg /*arg*/) {
  const Address times{c.load_word(&layout::RunNote::run)};
  c.masm.load(long_, t6, times);
  c.masm.arithmetic(Arithmetic::add, long_, t6, t6, in_thread(offsetof(ThreadContext, run_weight)));
  c.masm.store(long_, times, t6);
}

}  // namespace vm::generate
