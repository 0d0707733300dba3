// The instructions of interp/costs/probes.hpp. The argument is the ProbeTest that comes before the call.
#include "interp/costs/probes.hpp"

#include "interp/codelet.hpp"
#include "interp/generators/generators.hpp"
#include "interp/protocol/probe_tests.hpp"

namespace vm::generate {

using enum Reg;
using enum BasicType;

void probe(Codelet& c, TemplateArg arg) {
  const Label done = c.masm.new_label();
  const Label call = c.masm.out_of_line([&c, done] {
    c.stubs.call_runtime(run_probe_in_stream, FrameState::instruction);
    c.masm.jump(done);
  });
  switch (arg.as<ProbeTest>()) {
    case ProbeTest::none: c.masm.jump(call); break;
    case ProbeTest::callback: protocol::branch_if_callbacks_are_wanted(c.masm, call); break;
    case ProbeTest::frame: protocol::branch_if_frame_is_watched(c.masm, 0, t0, call); break;
    case ProbeTest::static_read: protocol::branch_on_wanting_misses(c.masm, true, call); break;
    case ProbeTest::read: protocol::branch_on_wanting_misses(c.masm, false, done); [[fallthrough]];
    case ProbeTest::write:
      c.masm.load(int_, t0, c.word(&layout::Probe::object));
      c.masm.load(reference, t0, {frame, 0, t0});
      c.masm.branch(Condition::equal, int_, t0, 0, done);
      c.masm.load(long_, t1, c.word(&layout::Probe::marks_low_half));
      protocol::branch_if_library_state(c.masm, t0, t1, call);
  }
  c.masm.bind(done);
}

}  // namespace vm::generate
