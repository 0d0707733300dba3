#pragma once

#include "object/klass.hpp"
#include "object/known_releases.hpp"

// The parts of a java.lang.Thread whose place depends on the release.
namespace vm {

// The object that has the thread's status, priority, daemon flag, stack size and task. Null before its constructor.
inline Handle thread_fields(Handle thread_object) {
  return known::thread_has_holder ? thread_object.get_ref(known::thread_holder) : thread_object;
}

inline bool is_daemon_thread(Handle thread_object) {
  return thread_fields(thread_object).get<bool>(*known::thread_daemon);
}

// Loads no class.
inline bool is_virtual_thread(Handle thread_object) {
  return known::has_virtual_threads && thread_object.klass()->name() == known::VirtualThread.name();
}

}  // namespace vm
