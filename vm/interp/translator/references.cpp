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
  const bool waits =
      !program_.mode.resolves_ahead || (instruction.info().is_pool_constant() && !program_.mode.is_tuned);
  const std::optional<Quickened> resolved = waits ? std::nullopt : try_quicken(method_, instruction);
  if (!resolved || !instruction.info().is_field_access()) note_pending_values();
  if (resolved && folds_ && fold_resolved(instruction, *resolved)) return;
  const StackEffect effect(instruction, method_.pool());
  if (program_.mode.profile != nullptr && (!resolved || resolved->sole_target == nullptr))
    profile_receiver(instruction, effect.popped_slots());
  if (resolved) {
    if (instruction.info().is_invoke()) prepare_to_end_run(effect.popped_slots());
    apply_quickened(instruction, effect, *resolved);
    return;
  }
  // Resolving can run Java code and collect, and then goes on in the plain codelet. So the operands must be in the
  // frame, and no read of the heap may be pending.
  const bool loads_string =
      instruction.info().is_pool_constant() && method_.pool().tag(instruction.pool_index()) == Tag::string;
  if (!loads_string) prepare_to_end_run(0);
  stack_.settle_for_resolver(effect.popped_slots());
  apply_quickened(instruction, effect, layout_of(method_, instruction)).resolver = instruction.code();
  // A constant does not fold, so it is not worth another translation.
  has_unresolved_ |= !instruction.info().is_pool_constant();
}

void BlockTranslator::check_receiver(Instruction invoke) {
  if (method_.pool().name_and_type(invoke.pool_index()).name == "<init>"_symbol) return;
  stack_.settle_all_but(0);
  const uint32_t argument_slots = StackEffect(invoke, method_.pool()).popped_slots();
  const layout::FrameOffset receiver = frame_offset(stack_.home(stack_.depth() - argument_slots));
  const Klass* holder = method_.holder();
  stack_.apply(Quick::check_receiver, {}, void_).words =
      layout::SlotTypeCheck{{low_address(holder), holder->supertype_offset}, receiver};
}

void BlockTranslator::profile_receiver(Instruction invoke, uint32_t argument_slots) {
  const ReceiverCounts* counts = program_.mode.profile->receivers_at(invoke.bci());
  if (counts == nullptr) return;
  if (stack_.peek(argument_slots).form != Form::slot) stack_.settle_all_but(0);
  stack_.apply(Quick::profile_receiver, {}, void_).words =
      layout::ReceiverProfile{low_address(counts), frame_offset(stack_.peek(argument_slots).slot)};
}

Operation& BlockTranslator::apply_quickened(Instruction instruction, const StackEffect& effect,
                                            const Quickened& quick) {
  if (instruction.info().is_invoke()) return apply_call(effect, quick);
  if (instruction.code() == multianewarray) {
    const layout::FrameOffset lengths = frame_offset(stack_.home(stack_.depth() - effect.popped_slots()));
    Operation& operation = stack_.apply_to_slots(quick.id, effect.popped_slots(), effect.result());
    operation.words = layout::NewMultiArray{quick.words.as<layout::Allocation>(), instruction.dimensions(), lengths};
    return operation;
  }
  // No other read of the heap may move across a volatile access.
  if (quick.field != nullptr && quick.field->flags.is_volatile()) stack_.settle_heap_reads();
  Operation& operation = stack_.apply(quick.id, effect.operands(), effect.result());
  operation.words = quick.words;
  return operation;
}

Operand BlockTranslator::unused_result() const { return Operand::in_slot(void_, frame_slots_of(code_) - 1); }

layout::FrameOffset BlockTranslator::callee_frame_offset() const {
  return frame_offset(frame_slots_of(code_) + Frame::link_slots);
}

Operation& BlockTranslator::apply_call(const StackEffect& effect, const Quickened& quick) {
  const uint32_t slots = effect.popped_slots();
  const uint32_t first_argument = stack_.home(stack_.depth() - slots);
  Operation& call = stack_.apply_to_slots(quick.id, slots, effect.result());
  if (effect.result() == void_) call.result = unused_result();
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

// Some programs change their own final statics through Unsafe or JNI, and on HotSpot cold code sees the change. So
// outside the boot loader a constant is folded only in a later translation.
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
  const bool is_this = object == 0 && program_.keeps_receiver;
  stack_.replace(1, Operand::field(field.type, place_.bci, object, field.offset, !is_this));
  return true;
}

}  // namespace vm
