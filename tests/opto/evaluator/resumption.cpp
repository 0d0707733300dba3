// Runs one frame at a time, each by a call from C++ that starts in the middle of its method. It shares no code with
// deoptimisation, which needs a compiled frame.
#include "opto/evaluator/resumption.hpp"

#include <memory>
#include <optional>

#include "interp/translation.hpp"
#include "loader/resolution.hpp"
#include "opto/evaluator/fault.hpp"
#include "opto/evaluator/values.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/frames.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/monitors.hpp"

namespace vm::opto {
namespace {

// The callee is a stand-in whose entry is the label. It takes no arguments, so call_java leaves the slots as they are.
Value run_from(Method& method, uint32_t bci, std::span<const Value> slots, std::span<LockEntry> locks) {
  MethodInfo info{};
  info.descriptor = "()J"_symbol;
  info.flags = AccessFlags{AccessFlags::static_};
  const auto stand_in = std::make_unique<Method>(known::Object.get(), info);
  stand_in->set_entry(*Translation::of(method).resumable_stream().label_address({0, static_cast<uint16_t>(bci)}));
  Slot* frame = java_stack_top(Thread::current()) + 1 + Frame::link_slots;
  std::fill_n(frame, frame_slots_of(method.code()), 0);
  std::ranges::transform(slots, frame, bits_of);
  for (LockEntry& lock : locks) lock.set_holder(frame);
  return value_of(call_java(stand_in.get()).bits(), method.signature().result_type());
}

std::optional<uint32_t> find_handler(const StateNode& state, Handle exception) {
  std::optional<uint32_t> found;
  state.method->code().for_each_handler_at(state.bci, [&](ExceptionHandler handler) {
    if (!found && (handler.catch_type == 0 ||
                   exception.klass()->is_subtype_of(resolve_class(state.method->version(), handler.catch_type))))
      found = handler.handler;
  });
  return found;
}

Value finish_frame(FrameValues& frame, Value result, Handle exception) {
  const StateNode& state = *frame.state;
  Method& method = *state.method;
  const Resumption how = state.resumption;
  Thread& thread = Thread::current();
  const bool has_new_lock = !exception && (how == Resumption::after_lock || how == Resumption::after_prologue);
  const ptrdiff_t lock_count = state.lock_count + (has_new_lock ? 1 : 0);
  if (lock_count > thread.locks_top - thread.locks_begin)
    throw EvaluationFault(state, "it counts locks that are not held");
  if (how == Resumption::throwing) exception = frame.slots.back().handle();

  uint32_t bci = state.bci;
  if (exception) {
    const std::optional<uint32_t> handler = find_handler(state, exception);
    if (!handler) {
      for (ptrdiff_t i = 0; i < lock_count; i++) unlock_entry(thread.locks_top - 1);
      if (lock_count != (method.flags().is_synchronized() ? 1 : 0))
        throw_new(known::IllegalMonitorStateException, "current thread is not owner");
      throw_exception(exception);
    }
    bci = *handler;
    frame.slots.resize(method.code().max_locals);
    frame.slots.emplace_back(exception);
  } else if (how == Resumption::after || how == Resumption::after_lock) {
    bci = method.code().at(bci).next_bci();
    frame.slots.push_back(result);
  }
  return run_from(method, bci, frame.slots, {thread.locks_top - lock_count, thread.locks_top});
}

}  // namespace

Value finish_in_interpreter(std::span<FrameValues> frames, Value result, Handle exception) {
  for (FrameValues& frame : frames) {
    try {
      result = finish_frame(frame, result, std::exchange(exception, {}));
    } catch (const JavaException&) {
      exception = take_pending_exception();
    }
  }
  if (exception) throw_exception(exception);
  return result;
}

}  // namespace vm::opto
