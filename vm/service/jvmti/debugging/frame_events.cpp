// JVMTI: the events of a thread's top frame. An agent may give orders in any of them.
#include <algorithm>
#include <utility>

#include "bytecode/stack_effect.hpp"
#include "interp/frame_moves.hpp"
#include "interp/translation.hpp"
#include "jdk/jni/ids.hpp"
#include "loader/resolution.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/frame_kind.hpp"
#include "service/jvmti/call.hpp"
#include "service/jvmti/debugging/observer.hpp"
#include "service/jvmti/debugging/orders.hpp"
#include "service/jvmti/events.hpp"
#include "service/jvmti/functions/stacks.hpp"

namespace vm::jvmti {
namespace {

bool wants(const Orders& orders, int event) { return (orders.events & bit_of(event)) != 0; }

// Of the instruction that the top frame is about to run, which are all in their homes.
const Slot* operands_of_top(Method& method, Instruction instruction) {
  const FrameAnchor anchor = Thread::current().anchor;
  const Place place = Stream::holding(anchor.position).site_at(anchor.position, anchor.state).place;
  return anchor.frame + Translation::of(method).type_flow().types_at(place).size() -
         StackEffect(instruction, method.pool()).popped_slots();
}

bool handler_takes(const Method& method, ExceptionHandler handler, Handle exception) {
  try {
    return handler.catch_type == 0 ||
           exception.klass()->is_subtype_of(resolve_class(method.version(), handler.catch_type));
  } catch (const JavaException&) {
    take_pending_exception();
    return false;
  }
}

jvmtiFrameInfo find_catcher(Handle exception) {
  jvmtiFrameInfo found{nullptr, -1};
  for (FrameIterator frame; !frame.done() && found.method == nullptr; frame.next()) {
    if (!frame->has_bci()) continue;
    const Method& method = *frame->method;
    method.code().for_each_handler_at(frame->bci(), [&](ExceptionHandler handler) {
      if (found.method == nullptr && handler_takes(method, handler, exception))
        found = {id_of_body(method), handler.handler};
    });
  }
  return found;
}

}  // namespace

bool Observer::holds_top_frame(const Method& method) {
  const Thread& thread = Thread::current();
  const Orders& orders = Orders::of(thread);
  if (thread.is_observed() || stops_.has_any_in(method)) return true;
  return !orders.notices.empty() &&
         std::ranges::count(orders.notices, frame_count_of(thread), &Orders::Notice::height) != 0;
}

// If the caller is to end, its call is not made. Its next step comes before anything reads the result.
bool Observer::note_call() {
  Thread& thread = Thread::current();
  Orders& orders = Orders::of(thread);
  const bool is_from_java = Frame::caller_anchor(thread.anchor.frame).position != frame_kinds().return_to_runtime;
  if (is_from_java && orders.exit && orders.exit->height == frame_count_of(thread)) {
    return_early(thread, 0);
    return true;
  }
  orders.entered_frame = thread.anchor.frame;
  return false;
}

Slot Observer::call_native(Method& method, const std::function<Slot()>& call) {
  if (wants(Orders::of(Thread::current()), JVMTI_EVENT_METHOD_ENTRY))
    post_in_thread<jvmtiEventMethodEntry>(JVMTI_EVENT_METHOD_ENTRY, id_of(&method));
  return note_native_exit(method, call());
}

Slot Observer::note_native_exit(Method& method, Slot slot) {
  const Thread& thread = Thread::current();
  Orders& orders = Orders::of(thread);
  const BasicType type = method.signature().result_type();
  if (!wants(orders, JVMTI_EVENT_METHOD_EXIT)) return slot;
  const bool has_thrown = thread.pending_exception != Ref::null;
  const Value result = value_in_slot(type, has_thrown ? 0 : slot);
  report_frame_exit(orders, method, has_thrown ? std::nullopt : std::optional(result));
  return type == BasicType::reference ? to_slot(result.handle()) : slot;
}

void Observer::step() {
  Thread& thread = Thread::current();
  Orders& orders = Orders::of(thread);
  const Stream& stream = Stream::holding(thread.anchor.position);
  Method& method = stream.method();
  const Instruction instruction =
      method.code().at(stream.site_at(thread.anchor.position, thread.anchor.state).place.bci);
  const jlocation bci = instruction.bci();
  const bool is_first = std::exchange(orders.entered_frame, nullptr) == thread.anchor.frame;
  if (obey_orders(orders)) return;

  if (is_first && wants(orders, JVMTI_EVENT_METHOD_ENTRY)) {
    post_in_thread<jvmtiEventMethodEntry>(JVMTI_EVENT_METHOD_ENTRY, id_of_body(method));
    if (obey_orders(orders)) return;
  }
  if (wants(orders, JVMTI_EVENT_SINGLE_STEP) && orders.hidden_work == 0) {
    post_in_thread<jvmtiEventSingleStep>(JVMTI_EVENT_SINGLE_STEP, id_of_body(method), bci);
    if (obey_orders(orders)) return;
  }
  if (stops_.has_breakpoint(method, instruction.bci())) {
    std::vector<const Environment*> setters;
    Registry::get().for_each([&](const Environment& each) {
      if (stops_.has_breakpoint(method, instruction.bci(), &each)) setters.push_back(&each);
    });
    post_if<jvmtiEventBreakpoint>(
        JVMTI_EVENT_BREAKPOINT, [&](const Environment& each) { return std::ranges::count(setters, &each) != 0; },
        EventObject{acting_thread()}, id_of_body(method), bci);
    if (obey_orders(orders)) return;
  }
  if (stops_.may_be_watched(method, instruction)) {
    report_access_at(method, instruction);
    if (obey_orders(orders)) return;
  }
  if (instruction.kind() == BytecodeKind::return_ &&
      (wants(orders, JVMTI_EVENT_METHOD_EXIT) || !orders.notices.empty())) {
    const BasicType type = method.signature().result_type();
    report_frame_exit(orders, method,
                      type != BasicType::void_ ? value_in_slot(type, *operands_of_top(method, instruction)) : Value());
    if (obey_orders(orders)) return;
  }

  if (!thread.is_observed()) {
    note_idle_step();
  } else if (std::exchange(orders.is_unsettled, false) || (orders.events & events_of_each_step) == 0) {
    update_thread(thread);
  }
  // The world may have stopped once more.
  obey_orders(orders);
}

// A bytecode that is going to throw has no event.
void Observer::report_access_at(Method& method, Instruction instruction) {
  const Field* field = nullptr;
  try {
    field = resolve_field(&method, instruction.code(), instruction.pool_index());
  } catch (const JavaException&) {
    take_pending_exception();
    return;
  }
  const Slot* operand = operands_of_top(method, instruction);
  const Handle object = field->flags.is_static() ? Handle() : from_slot<Handle>(*operand++);
  const bool is_write = instruction.kind() == BytecodeKind::field_store;
  const Value written = is_write ? value_in_slot(field->type, *operand) : Value();
  if (object || field->flags.is_static()) report_access(*field, object, is_write ? &written : nullptr);
}

void Observer::report_access(const Field& field, Handle object, const Value* written) {
  std::vector<const Environment*> watchers;
  Registry::get().for_each([&](const Environment& each) {
    if (stops_.has_watch({&each, &field, written != nullptr})) watchers.push_back(&each);
  });
  if (watchers.empty()) return;
  const auto watches = [&](const Environment& each) { return std::ranges::count(watchers, &each) != 0; };
  const auto [method, location] = location_of(*FrameIterator());
  const EventObject thread{acting_thread()};
  const EventClass holder{field.holder->mirror()};
  jfieldID id = id_of(const_cast<Field*>(&field));
  if (written == nullptr)
    return post_if<jvmtiEventFieldAccess>(JVMTI_EVENT_FIELD_ACCESS, watches, thread, method, location, holder,
                                          EventObject{object}, id);
  post_if<jvmtiEventFieldModification>(JVMTI_EVENT_FIELD_MODIFICATION, watches, thread, method, location, holder,
                                       EventObject{object}, id, descriptor_letter(field.type),
                                       jvalue_of(field.type, *written));
}

// An exception is reported in the first Java frame that it reaches, and again if bytecode throws it again.
void Observer::note_throw() {
  Thread& thread = Thread::current();
  Orders& orders = Orders::of(thread);
  orders.entered_frame = nullptr;
  if (wants(orders, JVMTI_EVENT_EXCEPTION) && !orders.exit) {
    const Frame top = *FrameIterator();
    const bool is_on_its_way = orders.reported && from_slot<Ref>(orders.reported->slot()) == thread.pending_exception;
    if (!is_on_its_way || top.method->code().at(top.bci()).code() == Bytecode::athrow) {
      const Handle exception = take_pending_exception();
      const jvmtiFrameInfo catcher = find_catcher(exception);
      post_in_thread<jvmtiEventException>(JVMTI_EVENT_EXCEPTION, id_of_body(*top.method), jlocation{top.bci()},
                                          EventObject{exception}, catcher.method, catcher.location);
      orders.reported.emplace(BasicType::reference, exception);
      thread.pending_exception = exception.ref();
    }
  }
  obey_orders(orders);
}

void Observer::note_catch(Handle exception) {
  Orders& orders = Orders::of(Thread::current());
  orders.reported.reset();
  if (!wants(orders, JVMTI_EVENT_EXCEPTION_CATCH)) return;
  const auto [method, location] = location_of(*FrameIterator());
  post_in_thread<jvmtiEventExceptionCatch>(JVMTI_EVENT_EXCEPTION_CATCH, method, location, EventObject{exception});
}

void Observer::note_unwinding() {
  Orders& orders = Orders::of(Thread::current());
  report_frame_exit(orders, *FrameIterator()->method, {});
  obey_orders(orders);
}

}  // namespace vm::jvmti
