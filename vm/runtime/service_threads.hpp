#pragma once

#include <condition_variable>
#include <mutex>
#include <set>

#include "object/handle.hpp"

// Service threads handle references, finalizers, cleaners and signals. Their steps are never counted. In a
// deterministic run a thread that gives one work waits until it rests again, so that it always sees the same result.
// When threads take turns, the scheduler sees to that.
namespace vm {

bool is_service_thread();
// For the java.lang.Thread of one that handles references, finalizers or cleaners.
bool is_service_thread_object(Handle thread_object);
// One of the default scheduler of virtual threads. It is no service thread.
bool is_carrier_object(Handle thread_object);
// For one that nobody wakes but the operating system.
void mark_as_service_thread();

// Each takes any java.lang.Thread. The first two are called by its creator, the last by itself.
void before_thread_starts(Handle thread_object);
void after_thread_started(Handle thread_object);
void note_thread_runs(Handle thread_object);
void note_thread_ends();

// `cause` is anything that identifies what is waited for. Call these two under the lock that guards it.
void note_thread_rests(const void* cause);
// True if a service thread was resting on it. If the caller woke it, it goes on with let_service_threads_run().
bool note_rest_is_over(const void* cause);
// Makes the current thread wait for them at its next poll, where it holds none of the VM's locks.
void let_service_threads_run();

// The service threads of a deterministic run whose threads are the operating system's to schedule.
struct Lockstep {
  void note_one_rests() {
    if (--busy != 0) return;
    has_given_up = false;
    all_rest.notify_all();
  }

  std::mutex mutex;
  std::condition_variable all_rest;
  int busy = 0;
  std::multiset<const void*> causes;
  bool has_given_up = false;
};

}  // namespace vm
