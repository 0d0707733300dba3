// Translates the bytecodes that name a class, a field, a method or a constant that needs resolving.
#include "interp/stream.hpp"
#include "interp/translator/block_translator.hpp"
#include "runtime/frames.hpp"

namespace vm {
namespace {

using enum Bytecode;
using enum BasicType;

Slot value_of_static(const Field& field) {
  const Handle mirror = field.holder->mirror();
  switch (field.type) {
    case boolean: return to_slot(mirror.get<uint8_t>(field.offset));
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
  return uses(Technique::constant_statics) && field.flags.is_final() && field.type != reference &&
         field.holder->file().major_version >= java_9;
}

}  // namespace

void BlockTranslator::translate_reference(Instruction instruction) {
  if (instruction.code() == invokespecial && method_.holder()->is_interface()) check_receiver(instruction);
  const std::optional<Quickened> resolved = try_quicken(method_, instruction);
  if (resolved && folds_ && fold_resolved(instruction, *resolved)) return;
  if (program_.mode.profile != nullptr && (!resolved || resolved->sole_target == nullptr))
    profile_receiver(instruction);
  const Quickened quick = resolved ? *resolved : layout_of(method_, instruction);
  Operation& operation = apply_quickened(instruction, quick, resolved.has_value());
  if (resolved) return;
  operation.resolver = instruction.code();
  has_unresolved_ |= instruction.code() > ldc2_w;
}

void BlockTranslator::check_receiver(Instruction invoke) {
  if (method_.pool().name_and_type(invoke.pool_index()).name == "<init>"_symbol) return;
  stack_.settle_all_but(0);
  const layout::FrameOffset receiver = frame_offset(stack_.home(stack_.depth() - operand_slots_of(invoke)));
  const Klass* holder = method_.holder();
  stack_.apply(Quick::check_receiver, {}, void_).words =
      layout::SlotTypeCheck{{low_address(holder), holder->supertype_offset}, receiver};
}

void BlockTranslator::profile_receiver(Instruction invoke) {
  const ReceiverCounts* counts = program_.mode.profile->receivers_at(invoke.bci());
  if (counts == nullptr) return;
  const uint32_t slots = operand_slots_of(invoke);
  if (stack_.peek(slots).form != Form::slot) stack_.settle_all_but(0);
  stack_.apply(Quick::profile_receiver, {}, void_).words =
      layout::ReceiverProfile{low_address(counts), frame_offset(stack_.peek(slots).slot)};
}

// Resolving can run Java code and collect, and then goes on in the plain codelet: so the operands must be in the frame,
// and no read of the heap may be pending.
Operation& BlockTranslator::apply_quickened(Instruction instruction, const Quickened& quick, bool is_resolved) {
  const Bytecode code = instruction.code();
  const ConstantPool& pool = method_.pool();
  if (!is_resolved) stack_.settle_for_resolver(operand_slots_of(instruction));
  if (is_invoke(code)) return apply_call(instruction, quick);
  if (code == multianewarray) {
    const layout::FrameOffset lengths = frame_offset(stack_.home(stack_.depth() - instruction.dimensions()));
    Operation& operation = stack_.apply_to_slots(quick.id, instruction.dimensions(), reference);
    operation.words = layout::NewMultiArray{quick.words.as<layout::Allocation>(), instruction.dimensions(), lengths};
    return operation;
  }
  const auto apply = [&](std::initializer_list<BasicType> operands, BasicType result) -> Operation& {
    Operation& operation = stack_.apply(quick.id, operands, result);
    operation.words = quick.words;
    return operation;
  };
  if (code <= ldc2_w) return apply({}, constant_type(pool, instruction.pool_index()));
  if (info(code).has_fixed_effect()) {
    const BasicType result = basic_type_of(info(code).pushes()[0]);
    return code == new_ ? apply({}, result) : apply({basic_type_of(info(code).effect[0])}, result);
  }
  const BasicType type = basic_type_of(pool.name_and_type(instruction.pool_index()).descriptor.view()[0]);
  // What follows a volatile read must not be read before it, nor what precedes it after.
  if (quick.field != nullptr && quick.field->flags.is_volatile()) stack_.settle_heap_reads();
  switch (code) {
    case getstatic: return apply({}, type);
    case putstatic: return apply({type}, void_);
    case getfield: return apply({reference}, type);
    default: return apply({reference, type}, void_);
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

Operand BlockTranslator::unused_result() const { return Operand::in_slot(void_, frame_slots_of(code_) - 1); }

uint32_t BlockTranslator::callee_frame_offset() const {
  return frame_offset(frame_slots_of(code_) + Frame::link_slots);
}

Operation& BlockTranslator::apply_call(Instruction instruction, const Quickened& quick) {
  const MethodDescriptor descriptor(method_.pool().name_and_type(instruction.pool_index()).descriptor.view());
  const uint32_t slots = argument_slots_of(method_.pool(), instruction);
  const uint32_t first_argument = stack_.home(stack_.depth() - slots);
  const BasicType result = descriptor.result_type();
  Operation& call = stack_.apply_to_slots(quick.id, slots, result);
  if (result == void_) call.result = unused_result();
  // A shorter call's words are the first of these.
  const auto words = [&]<typename Resolved>(Resolved callee) -> FixedWords {
    return layout::LongCall<Resolved>{{callee, callee_frame_offset(), 0}, frame_offset(first_argument), slots};
  };
  call.words =
      quick.is_linked_call ? words(quick.words.as<layout::LinkedCallee>()) : words(quick.words.as<layout::Callee>());
  return call;
}

bool BlockTranslator::fold_resolved(Instruction instruction, const Quickened& quick) {
  if (quick.sole_target != nullptr) return !quick.is_linked_call && fold_call(*quick.sole_target);
  if (quick.field == nullptr || quick.field->flags.is_volatile()) return false;
  const Field& field = *quick.field;
  switch (instruction.code()) {
    case getfield: return fold_field_read(field);
    case putfield: return stack_.fold_field_store(field.type, field.offset);
    case getstatic: return is_constant(field) && fold_constant(field);
    default: return false;
  }
}

// Tests set a program's final statics through Unsafe or JNI. On HotSpot, code sees that until it is hot.
bool BlockTranslator::fold_constant(const Field& field) {
  if (program_.mode.is_cold && !field.holder->loader().is_boot()) {
    has_unresolved_ = true;
    return false;
  }
  push_number(stack_type_of(field.type), value_of_static(field));
  return true;
}

bool BlockTranslator::fold_field_read(const Field& field) {
  if (size_of(field.type) < 4 || !uses(Technique::field_operands) || !stack_.can_fold_read(1)) return false;
  const uint32_t object = stack_.peek(1).slot;
  const bool is_this = object == 0 && !method_.flags().is_static() && !outline_.writes_first_local;
  stack_.replace(1, {Form::field, field.type, place_.bci, object, !is_this, false, field.offset});
  return true;
}

}  // namespace vm
