// Raising exceptions, finding their handlers, and the locks that frames hold. No C++ exception is thrown on the way.
#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string_view>
#include <utility>

#include "base/format.hpp"
#include "base/memory/memory_reserve.hpp"
#include "interp/bytecode_tracer.hpp"
#include "interp/chosen_steps.hpp"
#include "interp/costs/gates.hpp"
#include "interp/frame_moves.hpp"
#include "interp/frame_observer.hpp"
#include "interp/layouts.hpp"
#include "interp/slow_paths.hpp"
#include "interp/translation.hpp"
#include "interp/tripwires.hpp"
#include "loader/resolution.hpp"
#include "runtime/frame_kind.hpp"
#include "runtime/frames.hpp"
#include "runtime/monitors.hpp"
#include "runtime/plain_exceptions.hpp"
#include "runtime/recent_strings.hpp"
#include "runtime/strings.hpp"

namespace vm::slow_path {
namespace {

// format() would take longer than all the rest of the throw.
Handle index_message(int32_t index, int32_t length) {
  std::array<char, 64> text;
  char* end = text.data();
  const auto append = [&](std::string_view words, int32_t number) {
    constexpr int longest_number = 11;
    end = std::copy(words.begin(), words.end(), end);
    end = std::to_chars(end, end + longest_number, number).ptr;
  };
  append("Index ", index);
  append(" out of bounds for length ", length);
  return new_string(std::string_view(text.data(), end));
}

Handle cast_message(Klass* actual, Klass* wanted) {
  return recent_string(StringKey::of_cast(actual, wanted),
                       [&] { return new_string(class_cast_message(actual, wanted)); });
}

Handle array_store_message(const Klass* stored) {
  return recent_string(StringKey::of_class_name(stored), [&] { return new_string(stored->external_name()); });
}

Handle division_message() {
  return recent_string(StringKey::of_division(), [] { return new_string("/ by zero"); });
}

Handle exception_for(Fault kind, uint32_t first, uint32_t second) {
  switch (kind) {
    case Fault::null_pointer: return new_plain_exception(PlainException::null_pointer);
    case Fault::divide_by_zero: return new_plain_exception(PlainException::arithmetic, division_message());
    case Fault::index:
      return new_plain_exception(PlainException::index, index_message(static_cast<int32_t>(second),
                                                                      Object::at(static_cast<Ref>(first))->length()));
    case Fault::cast:
      return new_plain_exception(PlainException::cast, cast_message(from_low<Klass>(first), from_low<Klass>(second)));
    case Fault::receiver:
      return new_exception(known::IllegalAccessError,
                           format("Receiver class {} must be the current class or a subtype of interface {}",
                                  from_low<Klass>(first)->external_name(), from_low<Klass>(second)->external_name()));
    default: return new_plain_exception(PlainException::array_store, array_store_message(from_low<Klass>(first)));
  }
}

// False if the frame did not hold exactly what it should: the method's own lock, or none.
bool release_locks(Thread& thread, const Method& method) {
  bool holds_own = false;
  bool holds_others = false;
  while (LockEntry* entry = latest_lock_of(thread, thread.anchor.frame)) {
    ((entry->flags & LockEntry::for_method) != 0 ? holds_own : holds_others) = true;
    unlock_entry(entry);
  }
  return !holds_others && holds_own == method.flags().is_synchronized();
}

void raise_illegal_monitor_state(Thread& thread) {
  guarded([&] {
    thread.pending_exception = Ref::null;
    thread.pending_exception = new_exception(known::IllegalMonitorStateException, "current thread is not owner").ref();
  });
}

// An error in resolving the handler's class takes the exception's place.
bool catches(Thread& thread, const Method& method, uint16_t catch_type) {
  if (catch_type == 0) return true;
  const Klass* caught = try_resolve_class(method.version(), catch_type);
  if (caught == nullptr) {
    caught = guarded([&] {
      const Handle exception = take_pending_exception();
      const Klass* resolved = resolve_class(method.version(), catch_type);
      thread.pending_exception = exception.ref();
      return resolved;
    });
  }
  return caught != nullptr && Object::at(thread.pending_exception)->klass()->is_subtype_of(caught);
}

Place place_of_handler(Method& method, Place thrower, uint16_t handler) {
  if (thrower.copy == 0) return {0, handler};
  return Translation::of(method).type_flow().subroutines().place_of(thrower.copy, handler);
}

std::optional<LowAddress> find_handler(Thread& thread, const Stream& stream) {
  Method& method = stream.method();
  if (method.code().handler_count == 0) return {};
  const Place thrower = stream.site_at(thread.anchor.position, thread.anchor.state).place;
  std::optional<LowAddress> found;
  method.code().for_each_handler_at(thrower.bci, [&](ExceptionHandler handler) {
    if (found || !catches(thread, method, handler.catch_type)) return;
    const UnfailingAllocation unfailing("while an exception's handler was sought");
    const Stream& next = must_leave(stream) ? Translation::of(method).resumable_stream() : stream;
    found = next.label_address(place_of_handler(method, thrower, handler.handler));
  });
  return found;
}

void enter_handler(Thread& thread, const Stream& stream, LowAddress handler) {
  const Ref exception = std::exchange(thread.pending_exception, Ref::null);
  thread.anchor.frame[stream.method().code().max_locals] = static_cast<uint32_t>(exception);
  thread.anchor.position = handler;
  thread.anchor.state = FrameState::label;
  BytecodeTracer::end_throw(thread);
  if (stream.is_in_scope) BytecodeTracer::trace_exception(ExceptionEvent::Kind::caught, exception);
  chosen_steps::pass_exception(thread, stream, FrameEvent::Kind::caught, exception);
  if (!FrameObserver::exists()) return;
  guarded([&] {
    FrameObserver::get().note_catch(Handle(exception));
    move_frame_if_due(GoesOn::before);
  });
  take_diversion(thread);
}

}  // namespace

void raise(Fault kind, uint32_t first, uint32_t second) {
  guarded([&] { Thread::current().pending_exception = exception_for(kind, first, second).ref(); });
}

void unwind() {
  Thread& thread = Thread::current();
  FrameAnchor& anchor = thread.anchor;
  if (take_diversion(thread)) return;
  for (bool is_top = true;; is_top = false) {
    if (anchor.state != FrameState::entering && anchor.state != FrameState::native) {
      // A caller's position is its return address, so it is moved back into the call.
      if (anchor.state == FrameState::calling) anchor.position += result_word_offset;
      if (anchor.state != FrameState::label) anchor.state = FrameState::faulted;
      const Stream& stream = Stream::holding(anchor.position);
      if (Tripwires::exists() && Tripwires::get().wants_throws) Tripwires::get().visit_throw(thread, stream);
      if (stream.is_in_scope) BytecodeTracer::trace_exception(ExceptionEvent::Kind::thrown, thread.pending_exception);
      chosen_steps::pass_exception(thread, stream, FrameEvent::Kind::thrown, thread.pending_exception);
      if (FrameObserver::exists()) guarded([] { FrameObserver::get().note_throw(); });
      if (take_diversion(thread)) return;
      const std::optional<LowAddress> handler = find_handler(thread, stream);
      if (!handler && FrameObserver::exists()) guarded([] { FrameObserver::get().note_unwinding(); });
      if (take_diversion(thread)) return;
      if (!handler && !release_locks(thread, stream.method())) raise_illegal_monitor_state(thread);
      if (!handler) chosen_steps::pass_exception(thread, stream, FrameEvent::Kind::unwinding, thread.pending_exception);
      if (!handler && stream.is_in_scope) gates::leave(anchor.frame);
      if (is_top && (stream.is_charged || stream.is_traced)) BytecodeTracer::abandon_run(thread);
      if (handler) return enter_handler(thread, stream, *handler);
    }
    anchor = Frame::caller_anchor(anchor.frame);
    if (anchor.position == frame_kinds().return_to_runtime) BytecodeTracer::end_throw(thread);
    if (!frame_kinds().is_return_to_stream(anchor.position)) return;
  }
}

[[gnu::noinline]] void lock(Ref object, uint32_t flags) { lock_for(object, flags, __builtin_return_address(0)); }

void lock_for(Ref object, uint32_t flags, const void* resume_code) {
  guarded([&] {
    lock_object(Handle(object), flags, resume_code);
    move_frame_if_due((flags & LockEntry::for_method) != 0 ? GoesOn::before : GoesOn::after);
  });
}

void unlock(Ref object) {
  Thread& thread = Thread::current();
  for (LockEntry* entry = nullptr; (entry = latest_lock_of(thread, thread.anchor.frame, entry)) != nullptr;) {
    if (entry->object == object) return unlock_entry(entry);
  }
  raise_illegal_monitor_state(thread);
}

void release_frame_locks() {
  Thread& thread = Thread::current();
  if (!release_locks(thread, Stream::holding(thread.anchor.position).method())) raise_illegal_monitor_state(thread);
}

}  // namespace vm::slow_path
