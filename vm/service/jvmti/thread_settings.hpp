#pragma once

#include <atomic>
#include <functional>
#include <map>

#include "runtime/vm_events.hpp"
#include "service/jvmti/environment.hpp"

namespace vm::jvmti {

// What the environments keep with one java.lang.Thread. A virtual thread's are in its continuation. The registry's
// mutex guards them, except that suspension changes only while the world is stopped.
struct ThreadSettings : Attachment {
  struct Own {
    EventSet events = 0;
    const void* storage = nullptr;
  };

  ThreadSettings() = default;
  ThreadSettings(const ThreadSettings&) = delete;
  ThreadSettings& operator=(const ThreadSettings&) = delete;
  ~ThreadSettings() override;

  // Of the one that is acting.
  static ThreadSettings& of(const Thread& thread);
  static ThreadSettings* find(const Thread& thread);
  static ThreadSettings& of_platform_thread(const Thread& thread) { return thread.agent_data.get<ThreadSettings>(); }
  // The thread may run meanwhile, but its settings stay. False if it is not alive. `visit` must not allocate objects.
  static bool with(Handle thread_object, const std::function<void(ThreadSettings&)>& visit);

  // Needs the registry's mutex.
  void set_events(const Environment& environment, EventSet events);
  // For a platform thread, and for a virtual one that has a Thread of its own or has none.
  bool is_suspended(bool is_in_continuation) const;
  void set_suspended(bool is_suspended);

  std::map<const Environment*, Own> by_environment;
  AttachmentSlot debugging;
  std::atomic<ThreadSettings*> mounted = nullptr;  // Those of the virtual thread that this one carries.

 private:
  bool is_suspended_ = false;
  uint64_t suspension_round_ = 0;
};

// Suspends or resumes every virtual thread that is in a continuation, also those that have yet to start. A later
// set_suspended() makes an exception. The world is stopped.
void set_all_virtual_suspended(bool is_suspended);
// Makes the Thread stand still if the one that is acting is suspended. It is the current one, or the world is stopped.
void follow_suspension(Thread& thread);

// Gives a carrier the settings of its virtual thread, for as long as that is mounted.
void follow_mounts(VmEvents& events);

}  // namespace vm::jvmti
