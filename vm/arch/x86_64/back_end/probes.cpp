// The tests and the call of a ProbeNode.
#include "arch/x86_64/back_end/emitter.hpp"
#include "interp/costs/library_state.hpp"
#include "interp/interpreter.hpp"
#include "interp/protocol/probe_tests.hpp"

namespace vm::opto {

void Emitter::emit_probe(const MachineInstruction& instruction) {
  const auto& node = instruction.node->as<ProbeNode>();
  const Label done = masm_.new_label();
  const Label call = masm_.out_of_line([this, &instruction, &node, done] {
    as_.mov(java_slot(0, 4), static_cast<uint32_t>(node.probe_kind));
    as_.mov(java_slot(1, 4), static_cast<uint32_t>(node.place));
    for (uint32_t i = 0; i < node.operand_count(); i++) {
      if (node.operand(i) != nullptr)
        move({Location::frame_slot, 2 + i}, instruction.operands[i], node.operand(i)->kind());
    }
    call_runtime(runtime::probe);
    note_site(instruction);
    masm_.jump(done);
  });
  const auto test_object = [this, &instruction, call, done] {
    const Reg object = reg(instruction.operands[ProbeNode::object_operand]);
    masm_.branch(Condition::equal, BasicType::int_, object, 0, done);
    masm_.move_constant(rcx_reg, reinterpret_cast<uintptr_t>(Interpreter::get().library_state->marks()));
    protocol::branch_if_library_state(masm_, object, rcx_reg, call);
  };

  if (node.probe_kind == ProbeKind::callback) {
    protocol::branch_if_callbacks_are_wanted(masm_, call);
  } else if (node.probe_kind == ProbeKind::write) {
    test_object();
  } else if (node.probe_kind != ProbeKind::read) {
    protocol::branch_if_frame_is_watched(masm_, node.state()->java_begin * int32_t{sizeof(Slot)}, rcx_reg, call);
  } else {
    const Location value = instruction.operands[ProbeNode::value_operand];
    const Label may_miss = masm_.out_of_line([this, value, test_object, done] {
      if (value.kind != Location::none) masm_.branch(Condition::not_equal, BasicType::int_, reg(value), 0, done);
      test_object();
      masm_.jump(done);
    });
    // Whether a reference is null is often too hard to predict for a branch of its own.
    protocol::branch_on_wanting_misses(masm_, true, may_miss);
  }
  masm_.bind(done);
}

}  // namespace vm::opto
