#include "jdk/threads/thread_dump.hpp"

#include "base/build_facts.hpp"
#include "base/format.hpp"
#include "classfile/attributes.hpp"
#include "jdk/threads/deadlocks.hpp"
#include "jdk/threads/thread_snapshot.hpp"
#include "object/klass.hpp"
#include "runtime/thread_fields.hpp"

namespace vm {
namespace {

struct StatusWords {
  const char* state;
  const char* relation_to_blocker;
};

StatusWords words_for(JavaStatus status) {
  switch (status) {
    case JavaStatus::runnable: break;
    case JavaStatus::sleeping: return {"TIMED_WAITING (sleeping)", nullptr};
    case JavaStatus::waiting: return {"WAITING (on object monitor)", "waiting on"};
    case JavaStatus::timed_waiting: return {"TIMED_WAITING (on object monitor)", "waiting on"};
    case JavaStatus::parked: return {"WAITING (parking)", "parking to wait for "};
    case JavaStatus::timed_parked: return {"TIMED_WAITING (parking)", "parking to wait for "};
    case JavaStatus::blocked: return {"BLOCKED (on object monitor)", "waiting to lock"};
    case JavaStatus::terminated: return {"TERMINATED", nullptr};
  }
  return {"RUNNABLE", nullptr};
}

// Nothing moves while the dump is written, so the address tells one lock from another.
std::string lock_text(Handle lock) {
  return format("<{:#018x}> (a {})", reinterpret_cast<uintptr_t>(lock->bytes()), lock.klass()->external_name());
}

std::string place_text(const BacktraceEntry& frame) {
  if (frame.method->flags().is_native()) return "Native Method";
  const Symbol file = source_file(frame.method->holder()->file());
  if (!file) return "Unknown Source";
  const int line = frame.method->line_number_at(frame.bci);
  return line < 0 ? std::string(file.view()) : format("{}:{}", file.view(), line);
}

std::string monitors_text(const ThreadSnapshot& thread, int32_t depth) {
  std::string text;
  for (const HeldMonitor& monitor : thread.monitors) {
    if (monitor.depth == depth) text += format("\t- locked {}\n", lock_text(monitor.object));
  }
  return text;
}

std::string thread_text(const ThreadSnapshot& thread) {
  const StatusWords words = words_for(thread.status);
  std::string text = format("\"{}\" #{}{} prio={}\n   java.lang.Thread.State: {}\n", thread.name(), thread.id(),
                            is_daemon_thread(thread.object) ? " daemon" : "",
                            thread_fields(thread.object).get<int32_t>(*known::thread_priority), words.state);
  int32_t depth = 0;
  for (const BacktraceEntry& frame : thread.frames) {
    text += format("\tat {}.{}({})\n", frame.method->holder()->external_name(), frame.method->name().view(),
                   place_text(frame));
    if (depth == 0 && thread.blocker && words.relation_to_blocker != nullptr) {
      text += format("\t- {} {}\n", words.relation_to_blocker, lock_text(thread.blocker));
    }
    text += monitors_text(thread, depth++);
  }
  return text + monitors_text(thread, -1) + "\n";
}

std::string deadlock_text(const Deadlock& deadlock) {
  std::string text = "Found one Java-level deadlock:\n=============================\n";
  for (size_t i = 0; i < deadlock.size(); i++) {
    text += format("\"{}\":\n  waiting to lock {},\n  which is held by \"{}\"\n", deadlock[i]->name(),
                   lock_text(deadlock[i]->blocker), deadlock[(i + 1) % deadlock.size()]->name());
  }
  return text + "\n";
}

}  // namespace

std::string thread_dump() {
  const HandleScope scope;
  return format("Full thread dump Codelet VM ({}):\n\n{}", vm_version,
                describe_threads(snapshot_threads({.max_frames = all_frames})));
}

std::string describe_threads(std::span<const ThreadSnapshot> threads) {
  std::string text;
  for (const ThreadSnapshot& thread : threads) text += thread_text(thread);
  const std::vector<Deadlock> deadlocks = find_deadlocks(threads, Locks::monitors_and_synchronizers);
  for (const Deadlock& deadlock : deadlocks) text += deadlock_text(deadlock);
  if (!deadlocks.empty()) text += format("Found {} deadlock{}.\n\n", deadlocks.size(), deadlocks.size() > 1 ? "s" : "");
  return text;
}

}  // namespace vm
