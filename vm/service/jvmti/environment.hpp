#pragma once

#include <jvmti.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <set>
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

struct ThreadSettings;

// What an agent knows as the current thread.
inline Handle acting_thread() { return Handle(Thread::current().acting_object()); }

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

  bool has_environments() const { return first_ != nullptr; }

  // Before there is a VM, an agent may still change them.
  const Options& run_options() const { return early_options != nullptr ? *early_options : options(); }

  // It is never held across a change between running and safe, or a call of an agent.
  std::mutex mutex;
  std::atomic<jvmtiPhase> phase = JVMTI_PHASE_ONLOAD;
  Options* early_options = nullptr;         // Only in that first phase.
  std::atomic<EventSet> wanted_events = 0;  // By any environment, in any thread. See events.hpp.
  std::set<const ThreadSettings*> with_own_events;
  // For SuspendAllVirtualThreads, each call of which begins a round.
  bool suspends_all_virtual = false;
  uint64_t suspension_round = 0;

 private:
  std::atomic<Environment*> first_ = nullptr;
};

}  // namespace vm::jvmti
