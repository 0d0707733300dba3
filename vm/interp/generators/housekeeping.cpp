#include "interp/bytecode_tracer.hpp"
#include "interp/codelet.hpp"
#include "interp/costs/gates.hpp"
#include "interp/generators/generators.hpp"
#include "interp/slow_paths.hpp"

namespace vm::generate {

using enum Reg;
using enum BasicType;

// The runtime fills in the instruction's words and returns its real codelet.
void resolve(Codelet& c, TemplateArg /*arg*/) {
  c.stubs.call_runtime(slow_path::resolve, FrameState::instruction);
  c.masm.jump(tos);
  c.omit_dispatch();
}

// Starts a block that was translated with something unresolved, or that shows when its method is hot. When the count
// runs out, the frame moves to a new stream.
void count_block(Codelet& c, TemplateArg arg) {
  c.masm.count_down(int_, c.word(&layout::BlockCountdown::runs_left), c.masm.out_of_line([&c, arg] {
    c.masm.move_constant(t0, arg.detail);
    c.stubs.call_runtime(slow_path::retranslate, FrameState::label, {t0});
    c.stubs.resume_at_anchor();
  }));
}

void check_frame(Codelet& c, TemplateArg /*arg*/) {
  c.stubs.call_runtime(slow_path::check_frame, FrameState::instruction);
}

// These two bracket a method of --trace-within.
void enter_gate(Codelet& c, TemplateArg /*arg*/) {
  c.stubs.call_runtime(gates::enter, FrameState::instruction, {frame});
}

void leave_gate(Codelet& c, TemplateArg /*arg*/) {
  c.stubs.call_runtime(gates::leave, FrameState::instruction, {frame});
}

void current_thread(Codelet& c, TemplateArg /*arg*/) {
  c.masm.load(reference, tos, in_thread(offsetof(ThreadContext, current_object)));
  c.result(reference);
}

}  // namespace vm::generate
