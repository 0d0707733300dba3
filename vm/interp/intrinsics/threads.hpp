#pragma once

#include <optional>

#include "object/known_releases.hpp"
#include "runtime/continuations/continuation.hpp"

// What the library calls at each switch of a virtual thread. These are the natives' code too.
namespace vm::intrinsic_body {

inline Ref current_thread() { return Thread::current().current_object; }
inline Ref current_carrier() { return Thread::current().object; }
inline void set_current_thread(Ref /*carrier*/, Ref thread) { Thread::current().current_object = thread; }

// A continuation takes it along.
inline Ref scoped_value_cache() { return Object::at(current_carrier())->field<Ref>(known::thread_scoped_value_cache); }
inline void set_scoped_value_cache(Ref cache) {
  if (cache != scoped_value_cache()) Object::at(current_carrier())->store_ref(known::thread_scoped_value_cache, cache);
}

inline void pin() {
  if (ContinuationEntry* entry = Thread::current().continuation) entry->critical_sections++;
}

// Nothing if it is not pinned.
inline std::optional<bool> try_to_unpin() {
  ContinuationEntry* entry = Thread::current().continuation;
  if (entry == nullptr) return true;
  if (entry->critical_sections == 0) return {};
  entry->critical_sections--;
  return true;
}

// Agents follow the continuation itself, and there is no flight recorder to tell of pinning.
inline void ignore_notice() {}

}  // namespace vm::intrinsic_body
