#include "debug/values/thread_views.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/text/modified_utf8.hpp"
#include "debug/values/owned_locks.hpp"
#include "debug/values/peek.hpp"
#include "debug/values/simple_contents.hpp"
#include "interp/bytecode_tracer.hpp"
#include "runtime/monitors.hpp"
#include "trace/names.hpp"
#include "trace/value_text.hpp"

namespace vm::debugger {
namespace {

constexpr size_t longest_thread_name = 200;

Peek java_thread_of(const Thread& thread) { return Peek(thread.object).as("java/lang/Thread"); }

// Since JDK 21, the status, the task and the daemon flag are in an object of their own.
Peek platform_fields_of(const Thread& thread) {
  const Peek object = java_thread_of(thread);
  return object.has("holder") ? object["holder"] : object;
}

std::string_view waiting_state_of(const Thread& thread) {
  switch (static_cast<JavaStatus>(platform_fields_of(thread).number("threadStatus"))) {
    case JavaStatus::sleeping: return "sleeping";
    case JavaStatus::waiting:
    case JavaStatus::timed_waiting: return "waiting";
    case JavaStatus::parked:
    case JavaStatus::timed_parked: return "parked";
    case JavaStatus::blocked: return "blocked";
    default: return "ready";
  }
}

bool serves_the_jdk(const Thread& thread, const ThreadView& view) {
  const Peek object(thread.object);
  const Peek fields = platform_fields_of(thread);
  return object.as("java/lang/ref/Reference$ReferenceHandler") ||
         object.as("java/lang/ref/Finalizer$FinalizerThread") ||
         fields[fields.has("task") ? "task" : "target"].as("jdk/internal/ref/CleanerImpl") ||
         (view.is_daemon && view.name == "Signal Dispatcher");
}

std::string place_of_thread(const Thread& thread) {
  std::optional<Frame> shown;
  for (FrameIterator frame(thread); !frame.done(); frame.next()) {
    if (BytecodeTracer::is_in_scope(*frame->method)) return frame_text(*frame->method, frame->bci());
    if (!shown && is_visible(*frame)) shown = *frame;
  }
  return shown ? frame_text(*shown->method, shown->bci()) : "";
}

ThreadView view_without_locks(const StoppedRun& run, uint32_t number, const Thread& thread) {
  ThreadView view;
  view.number = number;
  view.name = name_of_thread(number, thread);
  view.state = number == run.current ? "running" : waiting_state_of(thread);
  view.is_daemon = platform_fields_of(thread).number("daemon") != 0;
  view.is_service = serves_the_jdk(thread, view);
  // The reference handler waits for work in a native method, where Java still calls it runnable.
  if (view.is_service && view.state == "ready" && thread.anchor.state == FrameState::native) view.state = "waiting";
  view.place = place_of_thread(thread);
  return view;
}

// Oldest first. A thread in Object.wait() keeps the entry of a monitor that it does not hold.
std::vector<Ref> monitors_held_by(const Thread& thread) {
  std::vector<Ref> monitors;
  std::unordered_set<Ref> seen = {thread.blocked_on};
  for (const LockEntry& entry : thread.locks()) {
    if (seen.insert(entry.object).second) monitors.push_back(entry.object);
  }
  return monitors;
}

void add_locks_to_view(const StoppedRun& run, const std::vector<OwnableLock>& locks, ThreadView& view) {
  const Thread& thread = run.thread(view.number);
  for (const Ref monitor : monitors_held_by(thread)) view.holds.push_back(value_text(TypedValue::of(monitor)));
  for (const OwnableLock& each : locks) {
    if (each.owner != Ref::null && each.owner == thread.object)
      view.holds.push_back(value_text(TypedValue::of(each.lock)));
  }

  Ref awaited = thread.blocked_on;
  Ref owner = Ref::null;
  if (view.state == "parked") {
    awaited = java_thread_of(thread)["parkBlocker"].ref();
    if (const auto found = std::ranges::find(locks, awaited, &OwnableLock::synchronizer); found != locks.end()) {
      awaited = found->lock;
      owner = found->owner;
    }
  }
  if (awaited == Ref::null) return;
  view.awaited = value_text(TypedValue::of(awaited));
  for (const auto& [number, other] : run.threads) {
    const bool is_holder =
        view.state == "parked" ? owner != Ref::null && other->object == owner : holds_lock(*other, awaited);
    if (is_holder) view.holder_of_awaited = number;
  }
}

}  // namespace

// A thread runs its own Thread object's constructor when it attaches, as the first one does in the boot.
std::string name_of_thread(uint32_t number, const Thread& thread) {
  const std::optional<HeapText> name = string_characters(java_thread_of(thread).field("name").value);
  return name ? escaped(encode_modified_utf8(name->first(longest_thread_name))) : number == 1 ? "main" : "";
}

std::vector<ThreadView> view_threads(const StoppedRun& run) {
  run.require_running();
  std::vector<ThreadView> views;
  for (const auto& [number, thread] : run.threads) views.push_back(view_without_locks(run, number, *thread));
  const std::vector<OwnableLock> locks = find_ownable_locks(run);
  // The program's own locks get the lower ids.
  for (const bool is_service : {false, true}) {
    for (ThreadView& view : views) {
      if (view.is_service == is_service) add_locks_to_view(run, locks, view);
    }
  }
  return views;
}

}  // namespace vm::debugger
