#include "debug/values/thread_views.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/format.hpp"
#include "base/text/modified_utf8.hpp"
#include "debug/values/owned_locks.hpp"
#include "debug/values/peek.hpp"
#include "debug/values/simple_contents.hpp"
#include "interp/bytecode_tracer.hpp"
#include "runtime/continuations/virtual_threads.hpp"
#include "trace/names.hpp"
#include "trace/value_text.hpp"

namespace vm::debugger {
namespace {

constexpr size_t longest_thread_name = 200;

Peek java_thread_of(const RunThread& thread) { return Peek(thread.object()).as("java/lang/Thread"); }

// Since JDK 21, the status, the task and the daemon flag are in an object of their own.
Peek platform_fields_of(const RunThread& thread) {
  const Peek object = java_thread_of(thread);
  return object.has("holder") ? object["holder"] : object;
}

std::string_view waiting_state_of(const RunThread& thread) {
  if (thread.is_carrying()) return "waiting";
  switch (thread.is_virtual() ? status_of_virtual(thread.object())
                              : static_cast<JavaStatus>(platform_fields_of(thread).number("threadStatus"))) {
    case JavaStatus::sleeping: return "sleeping";
    case JavaStatus::waiting:
    case JavaStatus::timed_waiting: return "waiting";
    case JavaStatus::parked:
    case JavaStatus::timed_parked: return "parked";
    case JavaStatus::blocked: return "blocked";
    default: return "ready";
  }
}

bool serves_the_jdk(const RunThread& thread, const ThreadView& view) {
  const Peek object(thread.object());
  const Peek fields = platform_fields_of(thread);
  return object.as("java/lang/ref/Reference$ReferenceHandler") ||
         object.as("java/lang/ref/Finalizer$FinalizerThread") ||
         fields[fields.has("task") ? "task" : "target"].as("jdk/internal/ref/CleanerImpl") ||
         object.as("jdk/internal/misc/CarrierThread") ||
         (view.is_daemon && (view.name == "Signal Dispatcher" || view.name.starts_with("VirtualThread-")));
}

std::string place_of_thread(const RunThread& thread) {
  std::optional<Frame> shown;
  for (FrameIterator frame(thread.stack()); !frame.done(); frame.next()) {
    if (BytecodeTracer::is_in_scope(*frame->method)) return frame_text(*frame->method, frame->bci());
    if (!shown && is_visible(*frame)) shown = *frame;
  }
  return shown ? frame_text(*shown->method, shown->bci()) : "";
}

ThreadView view_without_locks(const StoppedRun& run, uint32_t number, const RunThread& thread) {
  ThreadView view;
  view.number = number;
  view.name = name_of_thread(number, thread);
  view.state = number == run.current ? "running" : waiting_state_of(thread);
  view.is_daemon = thread.is_virtual() || platform_fields_of(thread).number("daemon") != 0;
  view.is_service = serves_the_jdk(thread, view);
  // The reference handler waits for work in a native method, where Java still calls it runnable.
  if (view.is_service && view.state == "ready" && thread.stack().top.state == FrameState::native)
    view.state = "waiting";
  view.place = place_of_thread(thread);
  return view;
}

// Oldest first. A thread in Object.wait() keeps the entry of a monitor that it does not hold.
std::vector<Ref> monitors_held_by(const RunThread& thread) {
  std::vector<Ref> monitors;
  const StackView stack = thread.stack();
  std::unordered_set<Ref> seen = {stack.blocked_on};
  for (const LockEntry& entry : stack.locks) {
    if (seen.insert(entry.object).second) monitors.push_back(entry.object);
  }
  return monitors;
}

// The numbers of threads, by their objects and by the monitors that they hold.
struct ThreadNumbers {
  explicit ThreadNumbers(const StoppedRun& run) {
    for (const auto& [number, thread] : run.threads) {
      by_object[thread->object()] = number;
      for (const Ref monitor : monitors_held_by(*thread)) by_monitor[monitor] = number;
    }
    by_object.erase(Ref::null);
  }

  std::unordered_map<Ref, uint32_t> by_object;
  std::unordered_map<Ref, uint32_t> by_monitor;
};

void add_locks_to_view(const StoppedRun& run, const std::vector<OwnableLock>& locks, const ThreadNumbers& numbers,
                       ThreadView& view) {
  const RunThread& thread = run.thread(view.number);
  for (const Ref monitor : monitors_held_by(thread)) view.holds.push_back(value_text(TypedValue::of(monitor)));
  for (const OwnableLock& each : locks) {
    if (each.owner != Ref::null && each.owner == thread.object())
      view.holds.push_back(value_text(TypedValue::of(each.lock)));
  }

  Ref awaited = thread.stack().blocked_on;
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
  const auto& holders = view.state == "parked" ? numbers.by_object : numbers.by_monitor;
  if (const auto found = holders.find(view.state == "parked" ? owner : awaited); found != holders.end())
    view.holder_of_awaited = found->second;
}

}  // namespace

// A thread runs its own Thread object's constructor when it attaches, as the first one does in the boot.
std::string name_of_thread(uint32_t number, const RunThread& thread) {
  const std::optional<HeapText> name = string_characters(java_thread_of(thread).field("name").value);
  if (thread.is_virtual() && name && name->length == 0) return format("#{}", java_thread_of(thread).number("tid"));
  return name ? escaped(encode_modified_utf8(name->first(longest_thread_name))) : number == 1 ? "main" : "";
}

std::vector<ThreadView> view_threads(const StoppedRun& run) {
  run.require_running();
  std::vector<ThreadView> views;
  for (const auto& [number, thread] : run.threads) views.push_back(view_without_locks(run, number, *thread));
  const std::vector<OwnableLock> locks = find_ownable_locks(run);
  const ThreadNumbers numbers(run);
  // The program's own locks get the lower ids.
  for (const bool is_service : {false, true}) {
    for (ThreadView& view : views) {
      if (view.is_service == is_service) add_locks_to_view(run, locks, numbers, view);
    }
  }
  return views;
}

}  // namespace vm::debugger
