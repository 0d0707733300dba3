#include "interp/protocol/probe_tests.hpp"

#include <cstddef>

#include "interp/addresses.hpp"
#include "object/klass.hpp"
#include "runtime/thread.hpp"

namespace vm::protocol {

using enum BasicType;

namespace {

Address probe_word(size_t offset) { return in_thread(offsetof(ThreadContext, probes) + offset); }

}  // namespace

void branch_if_library_state(MacroAssembler& masm, Reg object, Reg marks, Label target) {
  masm.load(boolean, marks, {marks, 0, object});
  masm.branch(Condition::not_equal, int_, marks, 0, target);
  masm.load(int_, marks, in_object(object, Object::klass_offset));
  masm.load(boolean, marks, at(marks, offsetof(KlassHeader, is_library_state)));
  masm.branch(Condition::not_equal, int_, marks, 0, target);
}

void branch_if_frame_is_watched(MacroAssembler& masm, int32_t distance, Reg scratch, Label target) {
  if (distance != 0) masm.load_address(scratch, {Reg::frame, distance});
  masm.branch(Condition::greater_equal, long_, probe_word(offsetof(ProbeWords, watched_frame)),
              distance != 0 ? scratch : Reg::frame, target);
}

void branch_if_callbacks_are_wanted(MacroAssembler& masm, Label target) {
  masm.branch(Condition::not_equal, int_, probe_word(offsetof(ProbeWords, wants_callbacks)), 0, target);
}

void branch_on_wanting_misses(MacroAssembler& masm, bool are_wanted, Label target) {
  masm.branch(are_wanted ? Condition::not_equal : Condition::equal, int_,
              probe_word(offsetof(ProbeWords, wants_misses)), 0, target);
}

}  // namespace vm::protocol
