// JVMTI: popping frames, returning early, and hearing of a frame's end.
#include "service/jvmti/debugging/orders.hpp"

#include <algorithm>
#include <utility>

#include "bytecode/stack_effect.hpp"
#include "interp/frame_moves.hpp"
#include "interp/translation.hpp"
#include "jdk/jni/jni_thread.hpp"
#include "loader/loading.hpp"
#include "service/jvmti/debugging/observer.hpp"
#include "service/jvmti/events.hpp"
#include "service/jvmti/functions/stacks.hpp"
#include "service/jvmti/functions/threads.hpp"
#include "service/jvmti/table.hpp"

namespace vm::jvmti {
namespace {

Place place_of_top(const Thread& thread) {
  return Stream::holding(thread.anchor.position).site_at(thread.anchor.position, thread.anchor.state).place;
}

// The call will be made again with the arguments as they are now. One whose slot has got another type is lost.
std::vector<HeldValue> arguments_of_top(const Thread& thread, Method& method) {
  const TypeFlow& flow = Translation::of(method).type_flow();
  const TypeFlow::Types at_start = flow.types_at({});
  const TypeFlow::Types now = flow.types_at(place_of_top(thread));
  std::vector<HeldValue> arguments(method.argument_slots());
  for (uint32_t slot = 0; slot < arguments.size(); slot++) {
    const BasicType type = now[slot] == SlotType::reference ? BasicType::reference : BasicType::long_;
    if (now[slot] == at_start[slot]) arguments[slot] = {type, value_in_slot(type, thread.anchor.frame[slot])};
  }
  return arguments;
}

void leave_frame(Thread& thread, Orders& orders, const Orders::Exit& exit) {
  Method& method = *FrameIterator(thread)->method;
  thread.pending_exception = Ref::null;
  orders.reported.reset();
  if (exit.result) {
    report_frame_exit(orders, method, value_in_slot(method.signature().result_type(), exit.result->slot()));
  } else {
    std::erase_if(orders.notices, [&](const Orders::Notice& each) { return each.height == exit.height; });
    orders.repetition = {exit.height - 1, static_cast<uint16_t>(frame_at_depth(StackView::of(thread), 1).bci()),
                         arguments_of_top(thread, method)};
  }
  return_early(thread, exit.result ? exit.result->slot() : 0);
}

void repeat_call(Thread& thread, const Orders::Repetition& call) {
  Method& method = *FrameIterator(thread)->method;
  Translation& translation = Translation::of(method);
  const Place place{place_of_top(thread).copy, call.bci};
  Slot* home = thread.anchor.frame + translation.type_flow().types_at(place).size() - call.arguments.size();
  for (const HeldValue& argument : call.arguments) *home++ = argument.slot();
  divert(thread, {translation.resumable_stream().label_address(place).value(), FrameState::label, thread.anchor.frame});
}

// Calls `order` with the thread's frames standing still. Another thread must be suspended.
void order_thread(ThreadObject thread, const std::function<void(const StackView&, Orders&)>& order) {
  with_still_thread(thread, [&](const StillThread& target) {
    require(target.is_current || target.is_suspended, JVMTI_ERROR_THREAD_NOT_SUSPENDED);
    order(target.stack, Orders::of(target.settings));
    Observer::get().follow_orders(Orders::of(target.settings));
  });
}

void notify_frame_pop(const Environment& environment, ThreadObject thread, jint depth) {
  order_thread(thread, [&](const StackView& target, Orders& orders) {
    require(frame_at_depth(target, depth).has_bci(), JVMTI_ERROR_OPAQUE_FRAME);
    const Orders::Notice notice{frame_count_of(target) - depth, &environment};
    const auto is_same = [&](const Orders::Notice& each) {
      return each.height == notice.height && each.environment == &environment;
    };
    require(std::ranges::none_of(orders.notices, is_same), JVMTI_ERROR_DUPLICATE);
    orders.notices.push_back(notice);
  });
}

void clear_frame_pops(const Environment& environment, ThreadObject thread) {
  order_thread(thread, [&](const StackView& /*target*/, Orders& orders) {
    std::erase_if(orders.notices, [&](const Orders::Notice& each) { return each.environment == &environment; });
  });
}

// Only a call that names its callee can be made again. The VM's own calls, and those through a linker, do not.
bool is_plain_call(const Frame& caller, const Method& callee) {
  if (caller.state != FrameState::calling && caller.state != FrameState::compiled) return false;
  const Instruction instruction = caller.method->code().at(caller.bci());
  if (!instruction.info().is_invoke() || instruction.code() == Bytecode::invokedynamic) return false;
  const NameAndType named = caller.method->pool().name_and_type(instruction.pool_index());
  return named.name == callee.name() && named.descriptor == callee.descriptor();
}

void pop_top_frame(ThreadObject thread) {
  order_thread(thread, [](const StackView& target, Orders& orders) {
    const Frame top = frame_at_depth(target, 0);
    const Frame caller = frame_at_depth(target, 1);
    require(top.has_bci() && is_plain_call(caller, *top.method) && !orders.exit && !orders.repetition,
            JVMTI_ERROR_OPAQUE_FRAME);
    orders.exit = {frame_count_of(target), {}};
  });
}

Slot narrowed_result(BasicType type, Slot bits) {
  switch (type) {
    case BasicType::boolean: return bits & 1;
    case BasicType::byte: return to_slot(from_slot<int8_t>(bits));
    case BasicType::char_: return to_slot(from_slot<char16_t>(bits));
    case BasicType::short_: return to_slot(from_slot<int16_t>(bits));
    default: return bits;
  }
}

void force_return(ThreadObject thread, BasicType type, Value value) {
  order_thread(thread, [&](const StackView& target, Orders& orders) {
    const Frame top = frame_at_depth(target, 0);
    require(top.has_bci() && !orders.exit && !orders.repetition, JVMTI_ERROR_OPAQUE_FRAME);
    const BasicType declared = top.method->signature().result_type();
    require(stack_type_of(declared) == type &&
                fits_descriptor(*top.method, top.method->signature().result(), value.handle()),
            JVMTI_ERROR_TYPE_MISMATCH);
    orders.exit = {frame_count_of(target),
                   HeldValue(type, type == BasicType::reference ? value : narrowed_result(declared, value.bits()))};
  });
}

template <BasicType type, typename Number>
void force_number(ThreadObject thread, Number value) {
  force_return(thread, type, value);
}

void force_object(ThreadObject thread, jobject value) {
  force_return(thread, BasicType::reference, value != nullptr ? checked_object(value) : Handle());
}

void force_void(ThreadObject thread) { force_return(thread, BasicType::void_, {}); }

}  // namespace

bool fits_descriptor(const Method& user, std::string_view descriptor, Handle object) {
  if (!object) return true;
  const CountedSymbol name(class_name_of_descriptor(descriptor));
  if (const Klass* declared = predict_class(user.holder()->loader(), name))
    return object.klass()->is_subtype_of(declared);
  // The method has not needed the class yet. No code may run to find it, so its name must do.
  const auto has_name = [&](const Klass* each) { return each->name() == name; };
  for (const Klass* klass = object.klass(); klass != nullptr; klass = klass->super()) {
    if (has_name(klass)) return true;
  }
  return object.klass()->shape == Shape::reference_array
             ? descriptor[0] == '['
             : std::ranges::any_of(object.klass()->all_interfaces(), has_name);
}

jvalue jvalue_of(BasicType type, Value value) {
  if (type == BasicType::reference) return {.l = jobject_at(value.handle().cell())};
  return {.j = type != BasicType::void_ ? value.as<jlong>() : 0};
}

bool obey_orders(Orders& orders) {
  if (!orders.has_work()) return false;
  Thread& thread = Thread::current();
  const jint height = frame_count_of(thread);
  std::erase_if(orders.writes, [&](const Orders::Write& write) {
    if (write.height == height) thread.anchor.frame[write.slot] = write.value.slot();
    return write.height >= height;
  });
  if (orders.repetition && orders.repetition->height == height) {
    repeat_call(thread, *orders.repetition);
    orders.repetition.reset();
  } else if (orders.exit && orders.exit->height == height) {
    const Orders::Exit exit = std::move(*orders.exit);
    orders.exit.reset();
    leave_frame(thread, orders, exit);
  }
  return thread.is_diverted;
}

void report_frame_exit(Orders& orders, const Method& method, std::optional<Value> result) {
  const jboolean has_thrown = !result;
  const jvalue value = result ? jvalue_of(method.signature().result_type(), *result) : jvalue{.j = 0};
  if ((orders.events & bit_of(JVMTI_EVENT_METHOD_EXIT)) != 0)
    post_in_thread<jvmtiEventMethodExit>(JVMTI_EVENT_METHOD_EXIT, id_of_body(method), has_thrown, value);
  if (orders.notices.empty()) return;
  const jint height = frame_count_of(Thread::current());
  std::vector<const Environment*> due;
  std::erase_if(orders.notices, [&](const Orders::Notice& notice) {
    if (notice.height == height) due.push_back(notice.environment);
    return notice.height >= height;
  });
  if (due.empty()) return;
  post_if<jvmtiEventFramePop>(
      JVMTI_EVENT_FRAME_POP, [&](const Environment& each) { return std::ranges::count(due, &each) != 0; },
      EventObject{acting_thread()}, id_of_body(method), has_thrown);
}

void add_frame_functions(FunctionTable& table) {
  using enum BasicType;
  constexpr int clear_all_frame_pops = 67;
  constexpr Capability forcing = Capability::force_early_return;
  table.NotifyFramePop = entry<notify_frame_pop, when_live, Capability::frame_pop_events>;
  set_function<jthread>(table, clear_all_frame_pops,
                        entry<clear_frame_pops, when_live, Capability::frame_pop_events, jthread>);
  table.PopFrame = entry<pop_top_frame, when_live, Capability::pop_frame>;
  table.ForceEarlyReturnObject = entry<force_object, when_live, forcing>;
  table.ForceEarlyReturnInt = entry<force_number<int_, jint>, when_live, forcing>;
  table.ForceEarlyReturnLong = entry<force_number<long_, jlong>, when_live, forcing>;
  table.ForceEarlyReturnFloat = entry<force_number<float_, jfloat>, when_live, forcing>;
  table.ForceEarlyReturnDouble = entry<force_number<double_, jdouble>, when_live, forcing>;
  table.ForceEarlyReturnVoid = entry<force_void, when_live, forcing>;
}

}  // namespace vm::jvmti
