#pragma once

#include <cstdint>
#include <span>

#include "object/klass.hpp"
#include "runtime/thread.hpp"

// What the recorder and the replayer must work out alike. It is all a part of the format.
namespace vm::replay {

// The current thread's, with the bytecode that has called the runtime.
inline uint64_t ticks_now() {
  StepClock& clock = Thread::current().clock;
  clock.settle();
  return clock.ticks();
}

// A thread's identity hashes follow from its number.
inline void seed_identity_hashes(Thread& thread, uint64_t number) {
  thread.restart_identity_hashes(static_cast<uint32_t>(number) * 0x9e3779b9U | 1);
}

// Of a primitive array.
inline std::span<uint8_t> contents_of(Ref array) {
  Object* object = Object::at(array);
  return {object->elements<uint8_t>(), static_cast<size_t>(object->length()) << object->klass()->element_shift};
}

// For a checkpoint: where the current thread is, and how many identity hashes it has drawn.
uint32_t digest_of_thread();
// Names an interned string by its content.
uint64_t key_of_string(Ref string);

}  // namespace vm::replay
