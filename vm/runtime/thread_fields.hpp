#pragma once

#include "object/klass.hpp"
#include "object/known_continuations.hpp"
#include "object/known_releases.hpp"

// The parts of a java.lang.Thread whose place depends on the release.
namespace vm {

// The object that has the thread's status, priority, daemon flag, stack size and task. Null before its constructor,
// and for a virtual thread that runs in a continuation.
inline Handle thread_fields(Handle thread_object) {
  return known::thread_has_holder ? thread_object.get_ref(known::thread_holder) : thread_object;
}

inline bool is_daemon_thread(Handle thread_object) {
  const Handle fields = thread_fields(thread_object);
  return !fields || fields.get<bool>(*known::thread_daemon);
}

inline constexpr int32_t normal_priority = 5;

inline int32_t priority_of_thread(Handle thread_object) {
  const Handle fields = thread_fields(thread_object);
  return fields ? fields.get<int32_t>(*known::thread_priority) : normal_priority;
}

// These two load no class. Without continuations, a virtual thread has a Thread of its own.
inline bool runs_in_continuation(Handle thread_object) {
  return thread_object.klass()->name() == "java/lang/VirtualThread"_symbol;
}

inline bool is_virtual_thread(Handle thread_object) {
  return runs_in_continuation(thread_object) || thread_object.klass()->name() == known::BoundVirtualThread.name();
}

}  // namespace vm
