#include "runtime/java_calls.hpp"

#include <boost/container/small_vector.hpp>

#include "base/fatal.hpp"
#include "base/settings/options.hpp"
#include "object/klass.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/frame_kind.hpp"
#include "runtime/frames.hpp"
#include "runtime/java_call.hpp"
#include "runtime/objects.hpp"
#include "runtime/reserved_stack.hpp"
#include "runtime/vm_events.hpp"

namespace vm {
namespace {

// Returns the type of the result.
BasicType copy_arguments(const Method& method, std::span<const Value> arguments, Slot* slot) {
  auto argument = arguments.begin();
  const auto copy = [&](BasicType type) {
    guarantee(argument != arguments.end(), "a call into Java has too few arguments");
    *slot = type == BasicType::reference ? to_slot(argument->handle()) : argument->bits();
    slot += slots_of(type);
    ++argument;
  };
  if (!method.flags().is_static()) copy(BasicType::reference);
  return basic_type_of(
      method.signature().for_each_parameter([&](std::string_view parameter) { copy(basic_type_of(parameter[0])); })[0]);
}

// How much of the native stack is left depends on the tiers. So with a clock, the C++ frames between two Java frames
// take a fixed share of the Java stack, which then runs out first.
size_t slots_for_native_frames(const Thread& thread) {
  return thread.anchor.state != FrameState::none ? kilobyte / sizeof(Slot) : 0;
}

}  // namespace

JavaCall::JavaCall(Thread& thread, Method* method) : thread_(thread), method_(method) {
  if (method->flags().is_static() && !method->holder()->is_initialized() && method->name() != "<clinit>"_symbol) {
    initialize_class(method->holder());
  }
  Slot* const base = base_of_next(thread);
  check_room(base);
  frame_ = frame_above(base);
}

Slot* JavaCall::base_of_next(const Thread& thread) {
  return java_stack_top(thread) + (options().schedule.has_clock ? slots_for_native_frames(thread) : 0);
}

void JavaCall::check_room(const Slot* base) {
  check_java_stack(base + 1 + Frame::link_slots);
  check_native_stack();
}

Slot* JavaCall::frame_above(Slot* base) {
  Slot* const frame = base + 1 + Frame::link_slots;
  frame[Frame::caller_frame_slot] = std::bit_cast<Slot>(base);
  frame[Frame::return_address_slot] = frame_kinds().return_to_runtime;
  return frame;
}

Slot JavaCall::run() const {
  const JavaEntry entry(thread_);
  return frame_kinds().call_stub->call(thread_, method_, frame_);
}

JavaEntry::JavaEntry(Thread& thread) : thread_(thread), record_{thread.anchor, thread.entry_record} {
  if (options().schedule.has_clock) {
    uncharged_ = uncharged_at(thread.anchor);
    vm_events().java_call_begins.post();
    thread.countdown -= uncharged_;
  }
  thread.entry_record = &record_;
}

Value call_java(Method* method, std::span<const Value> arguments) {
  Thread& thread = Thread::current();
  const JavaCall call(thread, method);
  const BasicType result_type = copy_arguments(*method, arguments, call.arguments());
  const Slot result = call.run();
  if (thread.pending_exception != Ref::null) throw JavaException();
  if (result_type == BasicType::reference) return from_slot<Handle>(result);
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
  boost::container::small_vector<Value, 8> with_receiver;
  with_receiver.emplace_back(instance);
  with_receiver.insert(with_receiver.end(), arguments.begin(), arguments.end());
  call_java(constructor, std::span<const Value>(with_receiver.data(), with_receiver.size()));
  return instance;
}

}  // namespace vm
