#include "classfile/verify/static_constraints.hpp"

#include <algorithm>

#include "bytecode/basic_type.hpp"

namespace vm::verify {
namespace {

using B = Bytecode;
using F = OperandFormat;

// In 64 bits, since a switch may claim 2^32 cases.
uint64_t switch_length(Bytes rest, uint32_t bci, bool is_table) {
  const uint32_t aligned = 4 - bci % 4;
  const uint32_t header = aligned + (is_table ? 12 : 8);
  if (header > rest.size()) return header;
  const int64_t first = static_cast<int32_t>(load_u4(&rest[aligned + 4]));
  if (!is_table) {
    if (first < 0) reject("lookupswitch has {} cases", first);
    return header + 8 * first;
  }
  const int64_t last = static_cast<int32_t>(load_u4(&rest[aligned + 8]));
  if (last < first) reject("tableswitch runs from {} down to {}", first, last);
  return header + 4 * (last - first + 1);
}

uint32_t checked_length(Bytes code, uint32_t bci) {
  const Bytes rest = code.subspan(bci);
  if (rest[0] >= bytecode_count) reject("{:#04x} is not an opcode", rest[0]);
  const BytecodeInfo& opcode = bytecode_table[rest[0]];
  if (opcode.format == F::wide) {
    const F modified = rest.size() > 1 && rest[1] < bytecode_count ? bytecode_table[rest[1]].format : F::none;
    if (modified != F::local && modified != F::increment) reject("wide must precede a load, a store, iinc or ret");
  }
  const uint64_t length = opcode.flow == Flow::switch_ ? switch_length(rest, bci, opcode.format == F::table_switch)
                                                       : Instruction(code, bci).length();
  if (length > rest.size()) reject("the code ends in the middle of {}", opcode.name);
  return static_cast<uint32_t>(length);
}

void check_local(const MethodState& state, const Instruction& instruction) {
  const BytecodeInfo& opcode = info(instruction.code());
  const bool is_wide = opcode.name[0] == 'l' || opcode.name[0] == 'd';
  const uint32_t last = instruction.local() + (is_wide ? 1 : 0);
  if (last >= state.code.max_locals) {
    reject("{} uses local {}, but max_locals is {}", opcode.name, last, state.code.max_locals);
  }
}

void check_targets(const MethodState& state, const Instruction& instruction) {
  instruction.for_each_target([&](uint32_t target) {
    if (state.starts_instruction(target)) return;
    reject("{} goes to {}, which is {}", info(instruction.code()).name, static_cast<int32_t>(target),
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
  reject("{} needs {}, and constant {} is not one", info(instruction.code()).name, wanted, instruction.pool_index());
}

void check_loaded_constant(const MethodState& state, const Instruction& instruction) {
  const ConstantPool& pool = state.file.pool;
  const uint16_t index = instruction.pool_index();
  const Tag tag = pool.tag(index);
  const bool is_wide =
      tag == Tag::dynamic ? state.types.signature(index).result.is_wide() : tag == Tag::long_ || tag == Tag::double_;
  if (instruction.code() == B::ldc2_w) return expect_constant(instruction, is_wide, "a long or double");
  expect_constant(instruction, pool.is_loadable(index) && !is_wide, "a loadable constant of one slot");
  if (tag == Tag::class_ && state.file.major_version < 49) reject("loading a class constant needs version 49");
}

void check_field(const ConstantPool& pool, const Instruction& instruction) {
  const uint16_t index = instruction.pool_index();
  expect_constant(instruction, pool.tag(index) == Tag::field_ref, "a Fieldref");
  if (instruction.code() >= B::getfield && pool.string(pool.class_index(index)).starts_with('[')) {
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
    for (const Type parameter : state.types.signature(index).parameters) slots += parameter.slots();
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
  const B code = instruction.code();
  if (code <= B::ldc2_w) return check_loaded_constant(state, instruction);
  if (code <= B::putfield) return check_field(state.file.pool, instruction);
  if (code <= B::invokedynamic) return check_call(state, instruction);
  check_class(state.file.pool, instruction);
}

}  // namespace

void find_instructions(MethodState& state) {
  for (uint32_t bci = 0; bci < state.code.bytes.size();) {
    state.bci = bci;
    const uint32_t length = checked_length(state.code.bytes, bci);
    state.starts[bci] = 1;
    bci += length;
  }
  state.bci.reset();
}

void check_operands(const MethodState& state, const Instruction& instruction) {
  switch (info(instruction.code()).format) {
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
