#include "debug/target/leads.hpp"

#include "base/format.hpp"
#include "bytecode/stack_effect.hpp"
#include "debug/bad_command.hpp"
#include "debug/values/content_text.hpp"
#include "debug/values/expression.hpp"
#include "object/klass.hpp"
#include "trace/names.hpp"

namespace vm::debugger {
namespace {

struct Culprit {
  uint32_t depth;
  const char* role;
};

std::optional<Culprit> culprit_of(const Method& method, Instruction instruction, std::string_view exception) {
  const uint32_t popped = StackEffect(instruction, method.pool()).popped_slots();
  const BytecodeKind kind = instruction.kind();
  const bool is_element = kind == BytecodeKind::array_load || kind == BytecodeKind::array_store;
  if (exception == "java/lang/NullPointerException") {
    if (kind == BytecodeKind::branch) return Culprit{1, "The operand"};
    if (is_element || kind == BytecodeKind::array_length) return Culprit{popped, "The array"};
    if (instruction.info().has_receiver() && instruction.info().is_invoke()) return Culprit{popped, "The receiver"};
    if (instruction.info().has_receiver() || kind == BytecodeKind::monitor || kind == BytecodeKind::throw_)
      return Culprit{popped, "The object"};
  }
  if (exception == "java/lang/ArithmeticException" && kind == BytecodeKind::arithmetic)
    return Culprit{popped / 2, "The divisor"};
  if (exception == "java/lang/ArrayIndexOutOfBoundsException" && is_element) return Culprit{popped - 1, "The index"};
  if (exception == "java/lang/ArrayStoreException" && is_element) return Culprit{1, "The value"};
  if (exception == "java/lang/NegativeArraySizeException" && kind == BytecodeKind::new_array && popped == 1)
    return Culprit{1, "The length"};
  if (exception == "java/lang/ClassCastException" && kind == BytecodeKind::type_test) return Culprit{1, "The object"};
  return {};
}

}  // namespace

Location slot_location(uint32_t number, const RunThread& thread, const Frame& frame, const TypedValue& value) {
  return {.kind = value.slot < frame.method->code().max_locals ? Location::Kind::local : Location::Kind::operand,
          .type = value.type,
          .index = value.slot,
          .field = value.name ? std::string(value.name.view()) : "",
          .frame = {number, thread.offset_of(frame)},
          .method = name_of(*frame.method)};
}

Location field_location(Ref holder, const Field& field) {
  return {.kind = field.flags.is_static() ? Location::Kind::static_field : Location::Kind::field,
          .type = field.type,
          .birth = Births::get().birth_of(holder),
          .offset = field.offset,
          .field = std::string(field.name.view())};
}

Location element_location(Ref array, int32_t index) {
  const Klass& klass = *Object::at(array)->klass();
  return {.kind = Location::Kind::element,
          .type = klass.element_type,
          .index = index,
          .birth = Births::get().birth_of(array),
          .offset = Object::elements_offset + (static_cast<uint64_t>(index) << klass.element_shift)};
}

std::string text_of_portable(PortableValue value) {
  if (value.type == BasicType::void_) return {};
  const std::optional<TypedValue> here = typed(value);
  return here ? content_text(*here) : "an object that is not there at this point of the run";
}

Lead lead_of(const StoppedRun& run, const AskLead& question) {
  const Frame frame = run.frame(question.frame);
  const Evaluated evaluated = Expression(question.expression).evaluate({run, frame});
  const Storage& storage = evaluated.storage;
  TypedValue value = evaluated.value;
  Lead lead{{}, portable(value), content_text(value)};
  value.slot = storage.index;
  switch (storage.kind) {
    case Storage::Kind::slot:
      lead.location = slot_location(question.frame.thread, run.thread(question.frame.thread), frame, value);
      break;
    case Storage::Kind::field: lead.location = field_location(storage.holder, *storage.field); break;
    case Storage::Kind::element: lead.location = element_location(storage.holder, storage.index); break;
    case Storage::Kind::nowhere: break;
  }
  return lead;
}

FaultView fault_at(const Sight& sight) {
  if (sight.is_throw()) {
    const Klass& thrown = *Object::at(sight.thread.pending_exception)->klass();
    return {std::string(thrown.name().view()), Births::get().birth_of(sight.thread.pending_exception), sight.address(),
            sight.instruction().kind() == BytecodeKind::throw_};
  }
  return {};
}

Lead culprit_at(const Sight& sight, const std::string& exception) {
  const std::optional<Culprit> culprit = culprit_of(sight.method(), sight.instruction(), exception);
  if (!culprit) return {};
  const TypedValue value = sight.operand(culprit->depth);
  // A native may throw that for one of its arguments, or athrow may throw one that was made on purpose.
  if (exception == "java/lang/NullPointerException" && value.ref() != Ref::null) return {};
  return {slot_location(sight.position.thread, sight.actor(), sight.frame, value), portable(value),
          format("{} of `{}` is {}", culprit->role, instruction_text(sight.method().file(), sight.instruction()),
                 content_text(value))};
}

}  // namespace vm::debugger
