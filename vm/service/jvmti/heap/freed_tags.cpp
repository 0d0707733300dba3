#include "service/jvmti/heap/freed_tags.hpp"

#include <pthread.h>

#include <condition_variable>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

#include "base/immortal.hpp"
#include "service/jvmti/events.hpp"

namespace vm::jvmti {
namespace {

struct FreedTags {
  std::recursive_mutex sending;  // Held across the callbacks, and so only by a thread that is safe.
  std::mutex mutex;
  std::condition_variable arrived;
  std::vector<std::pair<Environment*, jlong>> queue;
  bool has_sender = false;
};

FreedTags& freed_tags() { return immortal<FreedTags>(); }

bool wants_freed_tags(const Environment& environment) {
  return environment.has(Capability::object_free_events) && (environment.events & bit_of(JVMTI_EVENT_OBJECT_FREE)) != 0;
}

void* run_sender(void* own) {
  pthread_setname_np(pthread_self(), "object free");
  static_cast<Thread*>(own)->attach();
  const SafeRegion safe;
  for (FreedTags& all = freed_tags();; send_freed_tags()) {
    std::unique_lock lock(all.mutex);
    all.arrived.wait(lock, [&] { return !all.queue.empty(); });
  }
}

// If the system has no thread to give, the next collection asks again.
bool start_sender() {
  try {
    return Thread::start_for_vm(megabyte, run_sender);
  } catch (const std::bad_alloc&) {
    return false;
  }
}

}  // namespace

void note_freed_tag(Environment& environment, jlong tag) {
  if (!wants_freed_tags(environment)) return;
  const std::lock_guard lock(freed_tags().mutex);
  freed_tags().queue.emplace_back(&environment, tag);
}

void wake_sender_of_freed_tags() {
  FreedTags& all = freed_tags();
  const std::lock_guard lock(all.mutex);
  if (all.queue.empty()) return;
  all.has_sender = all.has_sender || start_sender();
  all.arrived.notify_one();
}

void send_freed_tags() {
  FreedTags& all = freed_tags();
  const std::lock_guard sending(all.sending);
  std::unique_lock lock(all.mutex);
  const auto batch = std::exchange(all.queue, {});
  lock.unlock();
  for (const auto& [environment, tag] : batch) {
    if (wants_freed_tags(*environment))
      post_without_jni<jvmtiEventObjectFree>(*environment, JVMTI_EVENT_OBJECT_FREE, tag);
  }
}

}  // namespace vm::jvmti
