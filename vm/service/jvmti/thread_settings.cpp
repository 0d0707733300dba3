#include "service/jvmti/thread_settings.hpp"

#include "base/memory/memory_reserve.hpp"
#include "runtime/continuations/continuation.hpp"
#include "runtime/continuations/virtual_threads.hpp"
#include "runtime/thread_fields.hpp"

namespace vm::jvmti {
namespace {

ThreadSettings& settings_in(const ContinuationEntry& entry) {
  return ContinuationData::of(entry.continuation).agent_data.get<ThreadSettings>();
}

void change_mounted(ThreadSettings* settings) {
  Thread& thread = Thread::current();
  ThreadSettings::of_platform_thread(thread).mounted = settings;
  follow_suspension(thread);
}

void note_mount(const ContinuationEntry& entry) {
  if (!entry.is_virtual_thread || !Registry::get().has_environments()) return;
  const UnfailingAllocation unfailing("while an agent followed a virtual thread");
  change_mounted(&settings_in(entry));
}

void note_unmount(const ContinuationEntry& entry) {
  if (entry.is_virtual_thread && Thread::current().agent_data.find<ThreadSettings>() != nullptr)
    change_mounted(nullptr);
}

}  // namespace

ThreadSettings::~ThreadSettings() {
  const std::lock_guard lock(Registry::get().mutex);
  Registry::get().with_own_events.erase(this);
}

ThreadSettings* ThreadSettings::find(const Thread& thread) {
  auto* own = thread.agent_data.find<ThreadSettings>();
  ThreadSettings* guest = own != nullptr ? own->mounted.load() : nullptr;
  return guest != nullptr ? guest : own;
}

ThreadSettings& ThreadSettings::of(const Thread& thread) {
  ThreadSettings* settings = find(thread);
  return settings != nullptr ? *settings : of_platform_thread(thread);
}

bool ThreadSettings::with(Handle thread_object, const std::function<void(ThreadSettings&)>& visit) {
  if (!runs_in_continuation(thread_object)) {
    bool is_alive = false;
    Thread::with_thread_of(thread_object, [&](const Thread& thread) {
      is_alive = true;
      visit(of_platform_thread(thread));
    });
    return is_alive;
  }
  if (state_of_virtual(thread_object.ref()) == VirtualState::unstarted) return false;
  // It may have been mounted since before there was an agent.
  if (const Thread& self = Thread::current(); self.mounted == thread_object.ref()) {
    const ContinuationEntry* entry = self.continuation;
    while (!entry->is_virtual_thread) entry = entry->outer;
    of_platform_thread(self).mounted = &settings_in(*entry);
  }
  return ContinuationData::with(thread_object.get_ref(known::virtual_thread_continuation),
                                [&](ContinuationData& data) { visit(data.agent_data.get<ThreadSettings>()); });
}

void ThreadSettings::set_events(const Environment& environment, EventSet events) {
  by_environment[&environment].events = events;
  Registry::get().with_own_events.insert(this);
}

bool ThreadSettings::is_suspended(bool is_in_continuation) const {
  const Registry& registry = Registry::get();
  const bool is_overruled = is_in_continuation && suspension_round_ != registry.suspension_round;
  return is_overruled ? registry.suspends_all_virtual : is_suspended_;
}

void ThreadSettings::set_suspended(bool is_suspended) {
  is_suspended_ = is_suspended;
  suspension_round_ = Registry::get().suspension_round;
}

void set_all_virtual_suspended(bool is_suspended) {
  Registry::get().suspension_round++;
  Registry::get().suspends_all_virtual = is_suspended;
}

// A carrier that is suspended stops once its virtual thread has left.
void follow_suspension(Thread& thread) {
  const ThreadSettings& acting = ThreadSettings::of(thread);
  const bool is_suspended = acting.is_suspended(&acting != &ThreadSettings::of_platform_thread(thread));
  if (is_suspended != thread.is_suspended()) thread.set_suspended(is_suspended);
}

void follow_mounts(VmEvents& events) {
  events.continuation_enters.listen(note_mount);
  events.continuation_resumes.listen(note_mount);
  events.continuation_leaves.listen(note_unmount);
  events.continuation_ends.listen(note_unmount);
}

}  // namespace vm::jvmti
