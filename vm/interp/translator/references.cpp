// Translates the bytecodes that name a class, a field, a method or a constant that needs resolving.
#include <algorithm>

#include "interp/bytecode_tracer.hpp"
#include "interp/stream.hpp"
#include "interp/translator/block_translator.hpp"
#include "runtime/frames.hpp"

namespace vm {
namespace {

using enum Bytecode;
using enum BasicType;

bool starts_with(const Code& code, Bytecode first, Bytecode second) {
  return code.at(0).code() == first && code.at(1).code() == second;
}

// Whether leaving the call out can be seen only by its speed.
bool may_be_folded(const Method& callee) {
  return !callee.flags().is_synchronized() && callee.holder()->state >= ClassState::linked && !BytecodeTracer::is_in_scope(callee);
}

bool is_empty_constructor(Method& method, int depth = 0) {
  constexpr int deepest = 8;
  const Code& code = method.code();
  if (!method.is_constructor() || !may_be_folded(method) || depth > deepest) return false;
  if (code.bytes.size() == 1) return code.at(0).code() == return_;
  if (code.bytes.size() != 5 || !starts_with(code, aload_0, invokespecial) || code.at(4).code() != return_) return false;
  const std::optional<Quickened> call = try_quicken(method, code.at(1));
  return call && call->sole_target != nullptr && is_empty_constructor(*call->sole_target, depth + 1);
}

// The read that is all the method does, if it is one.
std::optional<Quickened> read_of_getter(Method& method) {
  const Code& code = method.code();
  if (code.bytes.size() != 5 || method.flags().is_static() || method.argument_slots() != 1 || code.handler_count != 0 ||
      !starts_with(code, aload_0, getfield) || code.at(4).code() > areturn || code.at(4).code() < ireturn) {
    return {};
  }
  const std::optional<Quickened> read = try_quicken(method, code.at(1));
  return read && read->field->type == method.signature().result_type() ? read : std::nullopt;
}

struct Intrinsic {
  std::string_view holder;
  std::string_view name;
  std::string_view descriptor;
  std::optional<Quick> id;  // None: the bits stay as they are.
};

constexpr Intrinsic intrinsics[] = {
    {"java/lang/Math", "sqrt", "(D)D", Quick::square_root},
    {"java/lang/StrictMath", "sqrt", "(D)D", Quick::square_root},
    {"java/lang/Math", "abs", "(D)D", Quick::absolute_double},
    {"java/lang/Math", "min", "(II)I", Quick::min_int},
    {"java/lang/Math", "max", "(II)I", Quick::max_int},
    {"java/lang/Math", "min", "(JJ)J", Quick::min_long},
    {"java/lang/Math", "max", "(JJ)J", Quick::max_long},
    {"java/lang/Object", "getClass", "()Ljava/lang/Class;", Quick::get_class},
    {"java/lang/Thread", "currentThread", "()Ljava/lang/Thread;", Quick::current_thread},
    {"java/lang/Double", "doubleToRawLongBits", "(D)J", {}},
    {"java/lang/Double", "longBitsToDouble", "(J)D", {}},
    {"java/lang/Float", "floatToRawIntBits", "(F)I", {}},
    {"java/lang/Float", "intBitsToFloat", "(I)F", {}},
};

Slot value_of_static(const Field& field) {
  const Handle mirror = field.holder->mirror();
  switch (field.type) {
    case boolean:
    case byte: return to_slot(mirror.get<int8_t>(field.offset));
    case char_: return to_slot(mirror.get<char16_t>(field.offset));
    case short_: return to_slot(mirror.get<int16_t>(field.offset));
    case int_:
    case float_: return mirror.get<uint32_t>(field.offset);
    default: return mirror.get<uint64_t>(field.offset);
  }
}

// From Java 9 on, only a class's initialiser may write its final statics.
bool is_constant(const Field& field) {
  constexpr uint16_t java_9 = 53;
  return field.flags.is_final() && field.type != reference && field.holder->file().major_version >= java_9;
}

}  // namespace

void BlockTranslator::translate_reference(Instruction instruction) {
  const std::optional<Quickened> resolved = try_quicken(method_, instruction);
  if (resolved && folds_ && fold_resolved(instruction, *resolved)) return;
  const Quickened quick = resolved ? *resolved : layout_of(method_, instruction);
  Operation& operation = apply_quickened(instruction, quick, resolved.has_value());
  std::copy_n(quick.words.begin(), quick.word_count, operation.fixed_words.begin());
  if (resolved) return;
  operation.resolver = instruction.code();
  has_unresolved_ |= instruction.code() > ldc2_w;
}

// Resolving can run Java code and collect, and then goes on in the plain codelet: so the operands must be in the frame,
// and no read of the heap may be pending.
Operation& BlockTranslator::apply_quickened(Instruction instruction, const Quickened& quick, bool is_resolved) {
  const Bytecode code = instruction.code();
  const ConstantPool& pool = method_.pool();
  if (!is_resolved) stack_.settle_for_resolver(operand_slots_of(instruction));
  if (code <= ldc2_w) return stack_.apply(quick.id, {}, constant_type(pool, instruction.pool_index()));
  if (is_invoke(code)) return apply_call(instruction, quick);
  if (code == multianewarray) {
    const uint32_t lengths = stack_.home(stack_.depth() - instruction.dimensions()) * sizeof(Slot);
    Operation& operation = stack_.apply_to_slots(quick.id, instruction.dimensions(), reference);
    operation.fixed_words = {0, instruction.dimensions(), lengths};
    return operation;
  }
  if (info(code).has_fixed_effect()) {
    const BasicType result = basic_type_of(info(code).pushes()[0]);
    return code == new_ ? stack_.apply(quick.id, {}, result) : stack_.apply(quick.id, {basic_type_of(info(code).effect[0])}, result);
  }
  const BasicType type = basic_type_of(pool.name_and_type(instruction.pool_index()).descriptor.view()[0]);
  // What follows a volatile read must not be read before it, nor what precedes it after.
  if (quick.field != nullptr && quick.field->flags.is_volatile()) stack_.settle_heap_reads();
  switch (code) {
    case getstatic: return stack_.apply(quick.id, {}, type);
    case putstatic: return stack_.apply(quick.id, {type}, void_);
    case getfield: return stack_.apply(quick.id, {reference}, type);
    default: return stack_.apply(quick.id, {reference, type}, void_);
  }
}

uint32_t BlockTranslator::operand_slots_of(Instruction instruction) const {
  const Bytecode code = instruction.code();
  if (is_invoke(code)) return argument_slots_of(method_.pool(), instruction);
  if (code == multianewarray) return instruction.dimensions();
  if (info(code).has_fixed_effect()) return static_cast<uint32_t>(info(code).pops().size());
  if (code != putstatic && code != putfield) return code == getfield ? 1 : 0;
  const std::string_view descriptor = method_.pool().name_and_type(instruction.pool_index()).descriptor.view();
  return slots_of(basic_type_of(descriptor[0])) + (code == putfield ? 1 : 0);
}

Operation& BlockTranslator::apply_call(Instruction instruction, const Quickened& quick) {
  const MethodDescriptor descriptor(method_.pool().name_and_type(instruction.pool_index()).descriptor.view());
  const uint32_t slots = argument_slots_of(method_.pool(), instruction);
  const uint32_t first_argument = stack_.home(stack_.depth() - slots);
  const BasicType result = descriptor.result_type();
  Operation& call = stack_.apply_to_slots(quick.id, slots, result);
  if (result == void_) call.result = Operand::in_slot(void_, frame_slots_of(code_) - 1);
  call.fixed_words[quick.word_count] = (frame_slots_of(code_) + Frame::link_slots) * sizeof(Slot);
  call.fixed_words[quick.word_count + 1] = first_argument * sizeof(Slot);
  call.fixed_words[quick.word_count + 2] = slots;
  return call;
}

bool BlockTranslator::fold_resolved(Instruction instruction, const Quickened& quick) {
  if (quick.sole_target != nullptr) return quick.word_count == 1 && fold_call(*quick.sole_target);
  if (quick.field == nullptr || quick.field->flags.is_volatile()) return false;
  const Field& field = *quick.field;
  switch (instruction.code()) {
    case getfield: return fold_field_read(field);
    case putfield: return stack_.fold_field_store(field.type, field.offset);
    case getstatic:
      if (is_constant(field)) push_number(stack_type_of(field.type), value_of_static(field));
      return is_constant(field);
    default: return false;
  }
}

bool BlockTranslator::fold_field_read(const Field& field) {
  if (size_of(field.type) < 4 || !stack_.can_fold_read(1)) return false;
  const uint32_t object = stack_.peek(1).slot;
  const bool is_this = object == 0 && !method_.flags().is_static() && !outline_.writes_first_local;
  stack_.replace(1, {Form::field, field.type, place_.bci, object, !is_this, false, field.offset});
  return true;
}

// None of these callees can throw, so no stack trace misses a frame.
bool BlockTranslator::fold_call(Method& callee) {
  if (!may_be_folded(callee)) return false;
  if (is_empty_constructor(callee)) {
    stack_.drop(callee.argument_slots());
    return true;
  }
  if (const std::optional<Quickened> read = read_of_getter(callee); read && !read->field->flags.is_volatile()) {
    if (!fold_field_read(*read->field)) stack_.apply(read->id, {reference}, read->field->type).fixed_words = {read->field->offset};
    return true;
  }
  return callee.holder()->loader_data().is_boot() && fold_intrinsic(callee);
}

bool BlockTranslator::fold_intrinsic(const Method& callee) {
  const auto* found = std::find_if(std::begin(intrinsics), std::end(intrinsics), [&](const Intrinsic& intrinsic) {
    return callee.name() == intrinsic.name && callee.holder()->name() == intrinsic.holder && callee.descriptor() == intrinsic.descriptor;
  });
  if (found == std::end(intrinsics)) return false;
  const BasicType result = callee.signature().result_type();
  if (!found->id) {
    Operand value = stack_.peek(slots_of(result));
    value.type = result;
    stack_.replace(slots_of(result), value);
    return true;
  }
  std::vector<BasicType> operands;
  if (!callee.flags().is_static()) operands.push_back(reference);
  callee.signature().for_each_parameter([&](std::string_view parameter) { operands.push_back(basic_type_of(parameter[0])); });
  stack_.apply(*found->id, operands, result, operands.size() == 2);
  return true;
}

}  // namespace vm
