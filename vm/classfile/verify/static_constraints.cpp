#include "classfile/verify/static_constraints.hpp"

#include <algorithm>

#include "bytecode/basic_type.hpp"
#include "bytecode/stack_effect.hpp"

namespace vm::verify {
namespace {

using B = Bytecode;
using F = OperandFormat;

void check_local(const MethodState& state, const Instruction& instruction) {
  const BytecodeInfo& opcode = instruction.info();
  const uint32_t last = instruction.local() + (slots_of(opcode.type) == 2 ? 1 : 0);
  if (last >= state.code.max_locals) {
    reject("{} uses local {}, but max_locals is {}", opcode.name, last, state.code.max_locals);
  }
}

void check_targets(const MethodState& state, const Instruction& instruction) {
  instruction.for_each_target([&](uint32_t target) {
    if (state.starts_instruction(target)) return;
    reject("{} goes to {}, which is {}", instruction.info().name, static_cast<int32_t>(target),
           target < state.code.bytes.size() ? "inside an instruction" : "outside the code");
  });
}

void check_switch(const MethodState& state, const Instruction& instruction) {
  const Bytes padding = state.code.bytes.subspan(instruction.bci() + 1, 3 - instruction.bci() % 4);
  if (state.file.major_version < 51 && std::any_of(padding.begin(), padding.end(), [](uint8_t byte) { return byte; })) {
    reject("before class file version 51, the padding of a switch must be zero");
  }
  for (uint32_t i = 1; i < instruction.case_count(); i++) {
    const int32_t key = instruction.switch_case(i).key;
    const int32_t previous = instruction.switch_case(i - 1).key;
    if (key <= previous) reject("the keys of lookupswitch must increase, but {} follows {}", key, previous);
  }
  check_targets(state, instruction);
}

void expect_constant(const Instruction& instruction, bool is_suitable, const char* wanted) {
  if (is_suitable) return;
  reject("{} needs {}, and constant {} is not one", instruction.info().name, wanted, instruction.pool_index());
}

void check_loaded_constant(const MethodState& state, const Instruction& instruction) {
  const ConstantPool& pool = state.file.pool;
  const uint16_t index = instruction.pool_index();
  const Tag tag = pool.tag(index);
  const uint32_t slots = pool.is_loadable(index) ? StackEffect(instruction, pool).pushed_slots() : 0;
  if (instruction.code() == B::ldc2_w) return expect_constant(instruction, slots == 2, "a long or double");
  expect_constant(instruction, slots == 1, "a loadable constant of one slot");
  if (tag == Tag::class_ && state.file.major_version < 49) reject("loading a class constant needs version 49");
}

void check_field(const ConstantPool& pool, const Instruction& instruction) {
  const uint16_t index = instruction.pool_index();
  expect_constant(instruction, pool.tag(index) == Tag::field_ref, "a Fieldref");
  if (instruction.info().has_receiver() && pool.string(pool.class_index(index)).starts_with('[')) {
    reject("an array has no fields");
  }
}

void check_call(const MethodState& state, const Instruction& instruction) {
  const ConstantPool& pool = state.file.pool;
  const B code = instruction.code();
  const uint16_t index = instruction.pool_index();
  const Tag tag = pool.tag(index);
  const uint8_t* bytes = &state.code.bytes[instruction.bci()];
  if (code == B::invokedynamic) {
    expect_constant(instruction, tag == Tag::invoke_dynamic, "an InvokeDynamic");
    if (load_u2(bytes + 3) != 0) reject("the last two bytes of invokedynamic must be zero");
  } else if (code == B::invokeinterface) {
    expect_constant(instruction, tag == Tag::interface_method_ref, "an InterfaceMethodref");
    uint32_t slots = 1;
    for (const VerificationType parameter : state.types.signature(index).parameters) slots += parameter.slots();
    if (bytes[3] != slots) reject("invokeinterface counts {} argument slots, but there are {}", bytes[3], slots);
    if (bytes[4] != 0) reject("the last byte of invokeinterface must be zero");
  } else if (tag != Tag::interface_method_ref || code == B::invokevirtual) {
    expect_constant(instruction, tag == Tag::method_ref, "a Methodref");
  } else if (state.file.major_version < 52) {
    reject("{} of an interface's method needs class file version 52", info(code).name);
  }
  const std::string_view name = pool.string(pool.name_and_type_index(index));
  if (name[0] == '<' && (code != B::invokespecial || name != "<init>")) {
    reject("{} cannot call {}", info(code).name, name);
  }
}

void check_class(const ConstantPool& pool, const Instruction& instruction) {
  expect_constant(instruction, pool.tag(instruction.pool_index()) == Tag::class_, "a Class");
  const size_t dimensions = pool.string(instruction.pool_index()).find_first_not_of('[');
  const B code = instruction.code();
  if (code == B::new_ && dimensions > 0) reject("new cannot make an array");
  if (code == B::anewarray && dimensions >= 255) reject("an array cannot have more than 255 dimensions");
  if (code == B::multianewarray && (instruction.dimensions() == 0 || instruction.dimensions() > dimensions)) {
    reject("multianewarray cannot make {} dimensions of a type that has {}", instruction.dimensions(), dimensions);
  }
}

void check_pool_operand(const MethodState& state, const Instruction& instruction) {
  const BytecodeInfo& opcode = instruction.info();
  if (opcode.is_pool_constant()) return check_loaded_constant(state, instruction);
  if (opcode.is_field_access()) return check_field(state.file.pool, instruction);
  if (opcode.is_invoke()) return check_call(state, instruction);
  check_class(state.file.pool, instruction);
}

}  // namespace

void find_instructions(MethodState& state) {
  try {
    for (uint32_t bci = 0; bci < state.code.bytes.size();) {
      state.bci = bci;
      const uint32_t length = checked_length(state.code.bytes, bci);
      if (const Instruction table = state.code.at(bci); table.code() == B::tableswitch && table.case_count() == 0) {
        reject("tableswitch runs from {} down to {}", table.lowest_key(), table.lowest_key() - 1);
      }
      state.starts[bci] = 1;
      bci += length;
    }
  } catch (const MalformedInstruction& error) {
    reject("{}", error.problem);
  }
  state.bci.reset();
}

void check_operands(const MethodState& state, const Instruction& instruction) {
  switch (instruction.info().format) {
    case F::implied_local:
    case F::local:
    case F::increment: return check_local(state, instruction);
    case F::array_type: {
      const auto type = static_cast<BasicType>(instruction.immediate());
      if (type < BasicType::boolean || type > BasicType::long_) reject("newarray needs an element type from 4 to 11");
      return;
    }
    case F::pool_byte:
    case F::pool:
      check_pool_operand(state, instruction);
      state.types.checked_uses[instruction.pool_index()] = instruction.code();
      return;
    case F::interface_call:
    case F::dynamic_call:
    case F::multi_array: return check_pool_operand(state, instruction);
    case F::branch:
    case F::far_branch: return check_targets(state, instruction);
    case F::table_switch:
    case F::lookup_switch: return check_switch(state, instruction);
    default: return;
  }
}

void check_local_variable_ranges(const MethodState& state) {
  state.code.attributes.for_each(state.file.pool, [&](std::string_view name, Bytes body) {
    if (name != "LocalVariableTable") return;
    for (size_t at = 2; at < body.size(); at += 10) {
      const uint32_t start = load_u2(&body[at]);
      const uint32_t end = start + load_u2(&body[at + 2]);
      if (!state.starts_instruction(start) || (end != state.code.bytes.size() && !state.starts_instruction(end))) {
        reject_format("the range {} to {} in LocalVariableTable cuts an instruction", start, end);
      }
    }
  });
}

}  // namespace vm::verify
