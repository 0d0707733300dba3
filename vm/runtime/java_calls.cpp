#include "runtime/java_calls.hpp"

#include <vector>

#include "base/fatal.hpp"
#include "base/os/float_mode.hpp"
#include "object/klass.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/frame_kind.hpp"
#include "runtime/frames.hpp"
#include "runtime/objects.hpp"
#include "runtime/reserved_stack.hpp"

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

}  // namespace

Value call_java(Method* method, std::span<const Value> arguments) {
  Thread& thread = Thread::current();
  if (method->flags().is_static() && !method->holder()->is_initialized() && method->name() != "<clinit>"_symbol) {
    initialize_class(method->holder());
  }
  // One slot takes the result, as a caller's frame would.
  Slot* const result_slot = java_stack_top(thread);
  Slot* const frame = result_slot + 1 + Frame::link_slots;
  check_java_stack(frame);
  check_native_stack();
  frame[Frame::caller_frame_slot] = std::bit_cast<Slot>(result_slot);
  frame[Frame::return_address_slot] = frame_kinds().return_to_runtime;
  copy_arguments(*method, arguments, frame);

  const JavaFloatScope float_scope;
  const EntryRecord record{thread.anchor, thread.entry_record};
  thread.entry_record = &record;
  const Slot result = frame_kinds().call_stub->call(thread, method, frame);
  thread.entry_record = record.previous;
  thread.anchor = record.anchor;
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
