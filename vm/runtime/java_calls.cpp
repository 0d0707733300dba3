#include "runtime/java_calls.hpp"

#include <vector>

#include "base/fatal.hpp"
#include "base/os/float_mode.hpp"
#include "base/settings/options.hpp"
#include "object/klass.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/frame_kind.hpp"
#include "runtime/frames.hpp"
#include "runtime/objects.hpp"
#include "runtime/reserved_stack.hpp"
#include "runtime/vm_events.hpp"

namespace vm {
namespace {

void copy_arguments(const Method& method, std::span<const Value> arguments, Slot* slot) {
  auto argument = arguments.begin();
  const auto copy = [&](BasicType type) {
    guarantee(argument != arguments.end(), "a call into Java has too few arguments");
    *slot = type == BasicType::reference ? to_slot(argument->handle()) : argument->bits();
    slot += slots_of(type);
    ++argument;
  };
  if (!method.flags().is_static()) copy(BasicType::reference);
  method.signature().for_each_parameter([&](std::string_view parameter) { copy(basic_type_of(parameter[0])); });
}

// How much of the native stack is left depends on the tiers. So with a clock, the C++ frames between two Java frames
// take a fixed share of the Java stack, which then runs out first.
size_t slots_for_native_frames(const Thread& thread) {
  return thread.anchor.state != FrameState::none ? kilobyte / sizeof(Slot) : 0;
}

}  // namespace

Value call_java(Method* method, std::span<const Value> arguments) {
  Thread& thread = Thread::current();
  if (method->flags().is_static() && !method->holder()->is_initialized() && method->name() != "<clinit>"_symbol) {
    initialize_class(method->holder());
  }
  const bool has_clock = options().schedule.has_clock;
  // One slot takes the result, as a caller's frame would.
  Slot* const result_slot = java_stack_top(thread) + (has_clock ? slots_for_native_frames(thread) : 0);
  Slot* const frame = result_slot + 1 + Frame::link_slots;
  check_java_stack(frame);
  check_native_stack();
  frame[Frame::caller_frame_slot] = std::bit_cast<Slot>(result_slot);
  frame[Frame::return_address_slot] = frame_kinds().return_to_runtime;
  copy_arguments(*method, arguments, frame);

  const JavaFloatScope float_scope;
  const int64_t uncharged = has_clock ? uncharged_at(thread.anchor) : 0;
  if (has_clock) vm_events().java_call_begins.post();
  thread.countdown -= uncharged;
  const EntryRecord record{thread.anchor, thread.entry_record};
  thread.entry_record = &record;
  const Slot result = frame_kinds().call_stub->call(thread, method, frame);
  thread.entry_record = record.previous;
  thread.anchor = record.anchor;
  thread.countdown += uncharged;
  if (thread.pending_exception != Ref::null) throw JavaException();
  if (method->signature().result_type() == BasicType::reference) return from_slot<Handle>(result);
  return result;
}

Method* select_virtual(Klass* receiver, Method* method) {
  if (method->flags().is_private() || method->is_constructor()) return method;
  if (method->holder()->is_interface()) return select_method(receiver, method->holder()->selector_for(method));
  return method->vtable_offset() != 0 ? receiver->vtable_entry(method->vtable_offset()) : method;
}

Value call_virtual(Method* method, std::span<const Value> arguments) {
  return call_java(select_virtual(require_non_null(arguments[0].handle()).klass(), method), arguments);
}

Handle construct(Method* constructor, std::span<const Value> arguments) {
  initialize_class(constructor->holder());
  const Handle instance = new_instance(constructor->holder());
  std::vector<Value> with_receiver{instance};
  with_receiver.insert(with_receiver.end(), arguments.begin(), arguments.end());
  call_java(constructor, with_receiver);
  return instance;
}

}  // namespace vm
