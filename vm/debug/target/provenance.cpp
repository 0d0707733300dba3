#include "debug/target/provenance.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "bytecode/stack_effect.hpp"
#include "classfile/attributes.hpp"
#include "debug/target/heap_writes.hpp"
#include "debug/target/leads.hpp"
#include "interp/bytecode_tracer.hpp"
#include "loader/resolution.hpp"
#include "object/klass.hpp"
#include "trace/names.hpp"
#include "trace/object_view.hpp"
#include "trace/value_text.hpp"

namespace vm::debugger {
namespace {

bool is_box_class(const Klass& klass) {
  constexpr std::string_view names[] = {"Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"};
  constexpr std::string_view package = "java/lang/";
  const std::string_view name = klass.name().view();
  return name.starts_with(package) && std::ranges::find(names, name.substr(package.size())) != std::end(names);
}

std::string name_of_heap_location(const Location& location, Ref holder) {
  // Its class is yet to be loaded.
  if (holder == Ref::null) return format("the static {}", escaped(location.field));
  const std::string object = value_text(TypedValue::of(holder));
  if (location.kind == Location::Kind::element)
    return format("element {} of {}", location.index, object.substr(0, object.find('{')));
  if (location.kind == Location::Kind::field) return format("the field {} of {}", escaped(location.field), object);
  return format("the static {}.{}", escaped(source_name(*Klass::of_mirror(Handle::of_cell(&holder)))),
                escaped(location.field));
}

std::optional<Location> location_at_offset(Ref holder, uint64_t offset) {
  Klass* klass = Object::at(holder)->klass();
  if (klass->is_array()) {
    const uint64_t index = (offset - Object::elements_offset) >> klass->element_shift;
    if (std::cmp_greater_equal(index, Object::at(holder)->length())) return {};
    return element_location(holder, static_cast<int32_t>(index));
  }
  const auto find_in = [&](Klass& declarer, bool is_static) -> std::optional<Location> {
    for (const Field& field : declarer.fields()) {
      if (field.offset == offset && field.flags.is_static() == is_static) return field_location(holder, field);
    }
    return {};
  };
  std::optional<Location> found =
      klass->shape == Shape::mirror ? find_in(*Klass::of_mirror(Handle::of_cell(&holder)), true) : std::nullopt;
  for (; klass != nullptr && !found; klass = klass->super()) found = find_in(*klass, false);
  return found;
}

class Provenance {
 public:
  Provenance(const Sight& sight, const AskSource& question)
      : sight_(sight), location_(question.location), method_(sight.method()), instruction_(sight.instruction()) {}

  Source of_entry() const;
  Source of_allocation() const;
  Source of_heap_write() const;
  Source of_slot_write() const;
  Source of_field_load(Instruction load, const TypedValue& receiver) const;

 private:
  Source from_slot(std::string action, const TypedValue& value) const {
    return {std::move(action), !sight_.position.is_in_scope,
            slot_location(sight_.position.thread, sight_.actor(), sight_.frame, value), portable(value)};
  }
  Source from_top(std::string action, BasicType type) const {
    return from_slot(std::move(action), sight_.operand(slots_of(type)));
  }
  static Source from_heap(const char* verb, const Location& location, Ref holder) {
    return {format("{} {}", verb, name_of_heap_location(location, holder)), false, location,
            portable(TypedValue::read(holder, location.offset, location.type))};
  }
  static Source lost(std::string action) { return {.action = std::move(action), .is_lost = true}; }

  uint32_t popped() const { return StackEffect(instruction_, method_.pool()).popped_slots(); }
  int32_t integer(uint32_t depth) const { return vm::from_slot<int32_t>(sight_.operand(depth).bits); }
  TypedValue local(int32_t slot) const { return sight_.local(slot); }
  std::string local_text(int32_t slot, uint32_t bci, const char* if_unnamed = "") const;
  Source of_return() const;
  Source of_native_result() const;
  Source of_computation() const;

  const Sight& sight_;
  const Location& location_;
  Method& method_;
  const Instruction instruction_;
};

std::string Provenance::local_text(int32_t slot, uint32_t bci, const char* if_unnamed) const {
  const std::optional<LocalVariable> declared = local_variable_at(method_.pool(), method_.code(), slot, bci);
  return declared ? escaped(declared->name.view()) : if_unnamed + std::to_string(slot);
}

// The caller's operands are where the arguments came from. A linker only drops the last one.
Source Provenance::of_entry() const {
  const std::string action =
      format("passed to {} as {}", escaped(dotted_name(method_)), local_text(location_.index, 0, "its local "));
  FrameIterator caller(sight_.thread);
  caller.next();
  const bool is_calling = !caller.done() &&
                          (caller->state == FrameState::calling || caller->state == FrameState::compiled) &&
                          caller->method->code().at(caller->bci()).info().is_invoke();
  if (!is_calling || std::cmp_greater_equal(
                         location_.index,
                         StackEffect(caller->method->code().at(caller->bci()), caller->method->pool()).popped_slots()))
    return lost(action + ", by the VM or by native code");
  TypedValue operand = local(location_.index);
  operand.slot = end_of_stack(*caller) + location_.index;
  operand.name = {};
  return {action, !sight_.position.is_in_scope && !BytecodeTracer::is_in_scope(*caller->method),
          slot_location(sight_.position.thread, sight_.actor(), *caller, operand), portable(operand)};
}

Source Provenance::of_allocation() const {
  const bool clones =
      instruction_.info().is_invoke() && method_.pool().name_and_type(instruction_.pool_index()).name.view() == "clone";
  if (const Ref original = clones ? sight_.operand(1).ref() : Ref::null; original != Ref::null) {
    if (const std::optional<Location> source = location_at_offset(original, location_.offset))
      return from_heap("cloned from", *source, original);
  }
  if (location_.kind == Location::Kind::static_field)
    return {format("its class is loaded, and no bytecode writes {} after that", escaped(location_.field))};
  return {location_.kind == Location::Kind::element
              ? format("the array is allocated, and no bytecode writes element {} after that", location_.index)
              : format("the object is allocated, and no bytecode writes its field {} after that",
                       escaped(location_.field))};
}

Source Provenance::of_heap_write() const {
  const Ref holder = Births::get().object_with(location_.birth);
  const std::string target = name_of_heap_location(location_, holder);
  const std::optional<HeapWriter> writer = writer_of(location_, method_, instruction_);
  if (!writer || writer->kind == HeapWriter::Kind::other) return lost(format("written to {} by native code", target));
  if (writer->kind == HeapWriter::Kind::arraycopy) {
    const Ref from = sight_.operand(5).ref();
    Source source = from_heap("from", element_location(from, location_.index - integer(2) + integer(4)), from);
    source.action = format("copied to {} {}", target, source.action);
    return source;
  }
  const bool is_call = instruction_.info().is_invoke();
  // Unsafe may write a double as a long.
  const TypedValue top = values_of(sight_.frame).stack.back();
  Source source = from_slot(format("stored in {}{}", target, is_call ? ", through Unsafe" : ""), top);
  source.is_minor = false;
  return source;
}

Source Provenance::of_field_load(Instruction load, const TypedValue& receiver) const {
  const Field* field = try_resolve_field(&method_, load.code(), load.pool_index());
  const bool is_static = load.code() == Bytecode::getstatic;
  const bool has_run = load.bci() != sight_.bci;
  if (!has_run && (field == nullptr || (is_static && !field->holder->is_initialized())))
    return {.action = {}, .unresolved = UnresolvedLoad{load.bci(), portable(receiver), sight_.address()}};
  if (field == nullptr || (!is_static && receiver.ref() == Ref::null)) return lost("read from a field");
  if (!is_static && is_box_class(*field->holder) && !has_run) {
    Source source = from_slot("unboxed", receiver);
    source.changes_value = true;
    return source;
  }
  const Ref holder = is_static ? field->holder->mirror().ref() : receiver.ref();
  return from_heap("read from", field_location(holder, *field), holder);
}

// A box may come from a cache, but what the user asks about is the number in it.
Source Provenance::of_return() const {
  const TypedValue first = local(0);
  if (is_box_class(*method_.holder()) && method_.name().view() == "valueOf" && first.type != BasicType::reference) {
    Source source = from_slot("boxed", first);
    source.changes_value = true;
    return source;
  }
  Source source = from_top("returned", instruction_.info().type);
  FrameIterator caller(sight_.thread);
  caller.next();
  source.is_minor &= caller.done() || !BytecodeTracer::is_in_scope(*caller->method);
  return source;
}

Source Provenance::of_native_result() const {
  const bool reads_offset = calls_unsafe(method_, instruction_, "get") ||
                            (calls_unsafe(method_, instruction_, "compareAnd") &&
                             StackEffect(instruction_, method_.pool()).result() != BasicType::boolean);
  if (const Ref holder = reads_offset ? sight_.operand(popped() - 1).ref() : Ref::null; holder != Ref::null) {
    if (const std::optional<Location> source = location_at_offset(holder, sight_.operand(popped() - 2).bits))
      return from_heap("read through Unsafe from", *source, holder);
  }
  if (calls(method_, instruction_, "java/lang/reflect/Array", "get")) {
    const Ref array = sight_.operand(2).ref();
    if (Object::at(array)->klass()->element_type == BasicType::reference)
      return from_heap("read from", element_location(array, integer(1)), array);
  }
  return lost("returned by native code");
}

Source Provenance::of_computation() const {
  const FrameValues values = values_of(sight_.frame);
  const int32_t first = sight_.stack_end() - static_cast<int32_t>(popped());
  std::string operands;
  for (const TypedValue& value : values.stack) {
    if (value.slot >= first) operands += (operands.empty() ? " from " : " and ") + value_text(value);
  }
  return {"computed" + operands};
}

Source Provenance::of_slot_write() const {
  const BytecodeInfo& info = instruction_.info();
  const auto slot = [&] { return static_cast<int32_t>(instruction_.local()); };
  switch (info.kind) {
    case BytecodeKind::constant:
    case BytecodeKind::pool_constant: return {"a constant"};
    case BytecodeKind::new_object:
    case BytecodeKind::new_array: return {"allocated"};
    case BytecodeKind::increment:
      return {format("computed from {} and {}", value_text(local(slot())), instruction_.increment())};
    case BytecodeKind::load:
      return from_slot(format("read from the local {}", local_text(slot(), sight_.bci)), local(slot()));
    case BytecodeKind::store:
      return from_top(format("stored in the local {}", local_text(slot(), instruction_.next_bci())), info.type);
    case BytecodeKind::shuffle: {
      const int32_t pushed = location_.index - (sight_.stack_end() - info.popped_slots);
      Source source = from_slot("copied on the stack", sight_.operand(info.popped_slots - info.shuffle_source(pushed)));
      source.is_minor = true;
      return source;
    }
    case BytecodeKind::array_load:
      return from_heap("read from", element_location(sight_.operand(2).ref(), integer(1)), sight_.operand(2).ref());
    case BytecodeKind::field_load:
      return of_field_load(instruction_, info.has_receiver() ? sight_.operand(1) : TypedValue::of(Ref::null));
    case BytecodeKind::return_: return info.returns_value() ? of_return() : lost("returned by native code");
    case BytecodeKind::invoke: return of_native_result();
    case BytecodeKind::throw_: return from_top("thrown", BasicType::reference);
    default: return of_computation();
  }
}

}  // namespace

Source source_at(const Sight& sight, const AskSource& question) {
  const Provenance provenance(sight, question);
  if (const std::optional<UnresolvedLoad>& load = question.finished)
    return provenance.of_field_load(sight.method().code().at(load->bci),
                                    typed(load->receiver).value_or(TypedValue::of(Ref::null)));
  if (question.kind == WriteKind::frame_begins) return provenance.of_entry();
  if (question.kind == WriteKind::allocated) return provenance.of_allocation();
  return question.location.is_in_heap() ? provenance.of_heap_write() : provenance.of_slot_write();
}

}  // namespace vm::debugger
