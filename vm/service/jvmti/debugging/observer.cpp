#include "service/jvmti/debugging/observer.hpp"

#include <algorithm>
#include <vector>

#include "interp/frame_moves.hpp"
#include "interp/interpreter.hpp"
#include "object/metadata.hpp"
#include "service/jvmti/debugging/orders.hpp"
#include "service/jvmti/events.hpp"

namespace vm::jvmti {
namespace {

constexpr EventSet events_of_throws = bit_of(JVMTI_EVENT_EXCEPTION) | bit_of(JVMTI_EVENT_EXCEPTION_CATCH);

// As on HotSpot, a step does not go into the loading and initialising that a call or a field sets off.
bool is_linking_member(const Thread& thread) {
  if (thread.anchor.state != FrameState::instruction) return false;
  const FrameIterator top(thread);
  const BytecodeInfo& row = top->method->code().at(top->bci()).info();
  return row.is_invoke() || row.is_field_access();
}

}  // namespace

void Observer::listen_to(VmEvents& events) {
  events.java_thread_runs.listen([this] {
    Orders::of(Thread::current()).events = events_of(Thread::current());
    if ((Orders::of(Thread::current()).events & events_of_each_step) != 0) follow_events();
  });
  // A virtual thread that is not mounted has no say in the wiring, so it asks as it comes back.
  events.continuation_runs.listen([this] {
    Thread& thread = Thread::current();
    if (thread.is_observed()) move_calling_frames(thread);
    if (update_thread(thread) > wiring_) follow_events();
  });
  const auto follow_acting_thread = [this](const ContinuationEntry& /*entry*/) { update_thread(Thread::current()); };
  events.continuation_enters.listen(follow_acting_thread);
  events.continuation_leaves.listen(follow_acting_thread);
  events.continuation_ends.listen(follow_acting_thread);
  events.class_redefined.listen(
      [this](const Klass& klass) { change_stops([&](Stops& stops) { return stops.remove_breakpoints_in(klass); }); });
  events.jni_field_accessed.listen([this](const Field& field, Handle object, const Value* written) {
    if (!FrameIterator().done()) report_access(field, object, written);
  });
  events.vm_work_begins.listen([](bool& must_hear_end) {
    Thread& thread = Thread::current();
    must_hear_end = thread.is_observed() && is_linking_member(thread);
    if (must_hear_end) Orders::of(thread).hidden_work++;
  });
  events.vm_work_ends.listen([] { Orders::of(Thread::current()).hidden_work--; });
}

Observer::Wiring Observer::update_thread(Thread& thread) {
  Orders& orders = Orders::of(thread);
  orders.events = events_of(thread);
  const bool is_observed =
      (orders.events & events_of_each_step) != 0 || orders.exit || orders.repetition || orders.is_unsettled;
  if (is_observed != thread.is_observed()) {
    thread.set_observed(is_observed);
    if (is_observed) move_calling_frames(thread);
  }
  if (is_observed || orders.has_work()) return Wiring::all;
  return orders.notices.empty() ? Wiring::stops : Wiring::returns;
}

void Observer::update_threads(bool may_lower_wiring) {
  std::vector<Thread*> threads;
  Thread::for_each([&](Thread& thread) { threads.push_back(&thread); });
  Wiring needed = may_lower_wiring ? Wiring::stops : wiring_;
  for (Thread* thread : threads) needed = std::max(needed, update_thread(*thread));
  idle_steps_ = 0;
  if (std::exchange(wiring_, needed) != needed) follow_changes({});
}

void Observer::follow_events() {
  stop_the_world([&] {
    update_threads(false);
    if (sees_throws_ || (Registry::get().wanted_events & events_of_throws) == 0) return;
    sees_throws_ = true;
    Metadata::get().dependencies.give_up_bodies({});  // For the code that is being compiled.
    if (HotCodeHandler* compiler = Interpreter::get().hot_code_handler)
      compiler->discard_all_code("an agent wants to hear of exceptions");
  });
}

void Observer::follow_orders(Orders& orders) {
  stop_the_world([&] {
    orders.is_unsettled = true;
    update_threads(false);
  });
}

void Observer::change_stops(const std::function<MethodSet(Stops&)>& change) {
  stop_the_world([&] {
    if (const MethodSet changed = change(stops_); !changed.empty()) follow_changes(changed);
  });
}

void Observer::note_idle_step() {
  constexpr uint32_t patience = 50'000;
  if (wiring_ != Wiring::stops && idle_steps_.fetch_add(1, std::memory_order_relaxed) == patience)
    stop_the_world([&] { update_threads(true); });
}

bool Observer::is_wired(const Method& method, Instruction instruction) const {
  return wiring_ == Wiring::all || (wiring_ == Wiring::returns && instruction.kind() == BytecodeKind::return_) ||
         stops_.has_breakpoint(method, instruction.bci()) || stops_.may_be_watched(method, instruction);
}

bool Observer::wants_unwinding(Thread& thread) {
  const Orders& orders = Orders::of(thread);
  return thread.is_observed() || (orders.events & events_of_throws) != 0 || orders.has_work();
}

}  // namespace vm::jvmti
