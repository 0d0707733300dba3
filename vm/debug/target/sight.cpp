#include "debug/target/sight.hpp"

#include "base/fatal.hpp"
#include "debug/values/thread_views.hpp"
#include "interp/interpreter.hpp"
#include "interp/step_ledger.hpp"
#include "trace/names.hpp"

namespace vm::debugger {
namespace {

int32_t end_of(const FrameValues& values, const Method& method) {
  if (values.stack.empty()) return method.code().max_locals;
  return values.stack.back().slot + static_cast<int32_t>(slots_of(values.stack.back().type));
}

}  // namespace

std::optional<uint32_t> Sight::previous_bci() const {
  const DebuggedThread& record = DebuggedThread::of(thread);
  const DebuggedThread::Visit& before = record.previous;
  if (before.ticks + 1 != record.latest.ticks || before.offset != record.latest.offset || before.is_return) return {};
  return before.bci;
}

TypedValue Sight::operand(uint32_t depth) const {
  const FrameValues values = values_of(frame);
  const int32_t slot = end_of(values, method()) - static_cast<int32_t>(depth);
  for (const TypedValue& value : values.stack) {
    if (value.slot == slot) return value;
  }
  return {.type = BasicType::void_, .bits = 0, .slot = slot};
}

TypedValue Sight::local(int32_t slot) const {
  for (const TypedValue& value : values_of(frame).locals) {
    if (value.slot == slot) return value;
  }
  return {.type = BasicType::void_, .bits = 0, .slot = slot};
}

int32_t Sight::stack_end() const { return end_of_stack(frame); }

int32_t end_of_stack(const Frame& frame) { return end_of(values_of(frame), *frame.method); }

Whereabouts whereabouts_of(const RunThread& thread, const Method& method, uint32_t bci, Position position) {
  return {.position = position,
          .thread_name = name_of_thread(position.thread, thread),
          .names_thread = position.thread != 1 || Interpreter::get().ledger.threads > 1,
          .frame = frame_text(method, bci),
          .bci = bci,
          .instruction = instruction_text(method.file(), method.code().at(bci)),
          .source = SourceMap(method.file()).translate(method.line_number_at(static_cast<int>(bci))),
          .is_from_jdk = method.holder()->is_from_jdk()};
}

PortableValue portable(const TypedValue& value) {
  if (value.type != BasicType::reference) return {value.type, value.bits};
  return {value.type, value.ref() == Ref::null ? 0 : Births::get().birth_of(value.ref()) + 1};
}

std::optional<TypedValue> typed(PortableValue value) {
  if (value.type != BasicType::reference || value.bits == 0) return TypedValue{value.type, value.bits};
  const Ref object = Births::get().object_with(value.bits - 1);
  if (object == Ref::null) return {};
  return TypedValue::of(object);
}

}  // namespace vm::debugger
