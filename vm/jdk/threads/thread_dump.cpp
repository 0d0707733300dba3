#include "jdk/threads/thread_dump.hpp"

#include <pthread.h>

#include <array>
#include <ctime>

#include "base/build_facts.hpp"
#include "base/format.hpp"
#include "classfile/attributes.hpp"
#include "jdk/threads/deadlocks.hpp"
#include "jdk/threads/thread_snapshot.hpp"
#include "object/klass.hpp"
#include "object/known_library.hpp"
#include "runtime/safepoint.hpp"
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
  const Symbol file = source_file(frame.method->file());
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

const char* activity_of(JavaStatus status) {
  if (status == JavaStatus::blocked) return "waiting for monitor entry";
  if (status == JavaStatus::waiting || status == JavaStatus::timed_waiting) return "in Object.wait()";
  return status == JavaStatus::sleeping || is_parked(status) ? "waiting on condition" : "runnable";
}

// With the world stopped. `nid` is what top and perf show. Linux makes the id of a thread's clock from it.
std::string system_ids_text(const ThreadSnapshot& snapshot) {
  const auto* thread = snapshot.object.get<Thread*>(known::thread_eetop);
  clockid_t clock = 0;
  const bool has_run =
      thread != nullptr && thread->os_thread != 0 && pthread_getcpuclockid(thread->os_thread, &clock) == 0;
  const int task = has_run ? ~(clock >> 3) : 0;
  return format(" tid={:#018x} nid={} {}", reinterpret_cast<uintptr_t>(thread),
                since(21) ? std::to_string(task) : format("{:#x}", task), activity_of(snapshot.status));
}

std::string synchronizers_text(const ThreadSnapshot& thread) {
  std::string text = "   Locked ownable synchronizers:\n";
  for (const Handle lock : thread.synchronizers) text += format("\t- {}\n", lock_text(lock));
  return text + (thread.synchronizers.empty() ? "\t- None\n\n" : "\n");
}

std::string frames_text(const ThreadSnapshot& thread) {
  const StatusWords words = words_for(thread.carried.empty() ? thread.status : JavaStatus::runnable);
  std::string text;
  int32_t depth = 0;
  for (const BacktraceEntry& frame : thread.frames) {
    text += format("\tat {}.{}({})\n", frame.method->holder()->external_name(), frame.method->name().view(),
                   place_text(frame));
    if (depth == 0 && thread.blocker && words.relation_to_blocker != nullptr) {
      text += format("\t- {} {}\n", words.relation_to_blocker, lock_text(thread.blocker));
    }
    text += monitors_text(thread, depth++);
  }
  return text + monitors_text(thread, -1);
}

std::string thread_text(const ThreadSnapshot& thread, const std::string& ids = "") {
  const std::string heading =
      format("\"{}\" #{}{} prio={}{}\n", thread.name(), thread.id(), is_daemon_thread(thread.object) ? " daemon" : "",
             priority_of_thread(thread.object), ids);
  if (thread.carried.empty())
    return format("{}   java.lang.Thread.State: {}\n{}\n", heading, words_for(thread.status).state,
                  frames_text(thread));
  const ThreadSnapshot& carried = thread.carried.front();
  const std::string mounted = known::dumps_show_mounted_threads
                                  ? format("   Mounted virtual thread #{}\n{}", carried.id(), frames_text(carried))
                                  : "";
  return format("{}   Carrying virtual thread #{}\n{}{}\n", heading, carried.id(), frames_text(thread), mounted);
}

std::string deadlock_text(const Deadlock& deadlock) {
  std::string text = "Found one Java-level deadlock:\n=============================\n";
  for (size_t i = 0; i < deadlock.size(); i++) {
    text += format("\"{}\":\n  waiting to lock {},\n  which is held by \"{}\"\n", deadlock[i]->name(),
                   lock_text(deadlock[i]->blocker), deadlock[(i + 1) % deadlock.size()]->name());
  }
  return text + "\n";
}

std::string all_deadlocks_text(std::span<const ThreadSnapshot> threads) {
  std::string text;
  const std::vector<Deadlock> deadlocks = find_deadlocks(threads, Locks::monitors_and_synchronizers);
  for (const Deadlock& deadlock : deadlocks) text += deadlock_text(deadlock);
  if (!deadlocks.empty()) text += format("Found {} deadlock{}.\n\n", deadlocks.size(), deadlocks.size() > 1 ? "s" : "");
  return text;
}

std::string dump_heading() { return format("Full thread dump Codelet VM ({}):\n\n", vm_version); }

std::string local_time_line() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%F %T\n", localtime_r(&now, &parts))};
}

}  // namespace

std::string thread_dump() {
  const HandleScope scope;
  return dump_heading() + describe_threads(snapshot_threads({.max_frames = all_frames}));
}

std::string thread_dump_for_tools(bool with_synchronizers) {
  const HandleScope scope;
  std::vector<ThreadSnapshot> threads;
  std::vector<std::string> ids;
  known::OwnableSynchronizer.get();  // No class can be loaded while the world is stopped.
  stop_the_world([&] {
    threads = snapshot_threads({.max_frames = all_frames, .with_synchronizers = with_synchronizers});
    for (const ThreadSnapshot& thread : threads) ids.push_back(system_ids_text(thread));
  });
  std::string text = local_time_line() + dump_heading();
  for (size_t i = 0; i < threads.size(); i++) {
    text += thread_text(threads[i], ids[i]);
    if (with_synchronizers) text += synchronizers_text(threads[i]);
  }
  return text + all_deadlocks_text(threads);
}

std::string describe_threads(std::span<const ThreadSnapshot> threads) {
  std::string text;
  for (const ThreadSnapshot& thread : threads) text += thread_text(thread);
  return text + all_deadlocks_text(threads);
}

}  // namespace vm
