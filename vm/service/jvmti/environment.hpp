#pragma once

#include <jvmti.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/part.hpp"
#include "base/settings/options.hpp"
#include "object/attachment.hpp"
#include "runtime/thread.hpp"
#include "service/jvmti/capabilities.hpp"

namespace vm::jvmti {

// The build's jvmti.h may lack these two.
inline constexpr int virtual_thread_start_event = 87;
inline constexpr int virtual_thread_end_event = 88;
inline constexpr int first_event = JVMTI_MIN_EVENT_TYPE_VAL;
inline constexpr int event_count = virtual_thread_end_event - first_event + 1;

using EventSet = uint64_t;
constexpr EventSet bit_of(int event) { return EventSet{1} << (event - first_event); }

// What GetEnv gives an agent. One that has been disposed of is kept, so that its use is an error and no crash.
struct Environment : jvmtiEnv {
  bool has(Capability wanted) const { return wanted == Capability::none || (capabilities & set_of({wanted})) != 0; }
  // Null if the agent has set none.
  template <typename Callback>
  Callback callback(int event) const {
    return reinterpret_cast<Callback>(callbacks.at(event - first_event).load());
  }

  std::atomic<bool> is_valid = true;
  std::atomic<Capabilities> capabilities = 0;
  std::array<std::atomic<void*>, event_count> callbacks{};
  std::atomic<EventSet> events = 0;  // Those that are enabled for all threads.
  std::atomic<const void*> storage = nullptr;
  std::vector<std::string> native_prefixes;  // Under the registry's mutex.
  AttachmentSlot tags;
  std::atomic<Environment*> next = nullptr;
};

// What the environments keep with one thread. The registry's mutex guards it.
struct ThreadSettings : Attachment {
  struct Own {
    EventSet events = 0;
    const void* storage = nullptr;
  };

  static ThreadSettings& of(const Thread& thread) { return thread.agent_data.get<ThreadSettings>(); }

  std::map<const Environment*, Own> by_environment;
  AttachmentSlot debugging;
};

// All environments, and the phase of the VM.
class Registry : public Part<Registry> {
 public:
  Environment& add_environment();
  // The valid ones, oldest first. It takes no lock.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (Environment* each = first_; each != nullptr; each = each->next) {
      if (each->is_valid) visit(*each);
    }
  }

  // Before there is a VM, an agent may still change them.
  const Options& run_options() const { return early_options != nullptr ? *early_options : options(); }

  // It is never held across a change between running and safe, or a call of an agent.
  std::mutex mutex;
  std::atomic<jvmtiPhase> phase = JVMTI_PHASE_ONLOAD;
  Options* early_options = nullptr;         // Only in that first phase.
  std::atomic<EventSet> wanted_events = 0;  // By any environment, in any thread. See events.hpp.

 private:
  std::atomic<Environment*> first_ = nullptr;
};

}  // namespace vm::jvmti
