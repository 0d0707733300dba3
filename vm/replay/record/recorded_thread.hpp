#pragma once

#include <cstdint>
#include <vector>

#include "replay/shared/native_roles.hpp"
#include "runtime/thread.hpp"

namespace vm::replay {

// A call of a logged native, or all the native code below a thread's first Java frame.
struct LoggedCall {
  const Slot* arguments = nullptr;
  const Method* method = nullptr;
  NativeRole role = NativeRole::logged;
  LoggedCall* outer = nullptr;
  uint64_t ticks = 0;                    // When it last had control.
  std::vector<const void*> locals = {};  // Those that have a name.
};

// Native code gets a copy of an array that it pins, so that no other thread sees a write before it is logged.
struct PinnedArray {
  Ref* root;
  std::vector<uint8_t> original;
  std::vector<uint8_t> copy;
  int times = 1;
};

struct RecordedThread final : Attachment {
  static RecordedThread& of(const Thread& thread) { return thread.recording.get<RecordedThread>(); }
  static RecordedThread& current() { return of(Thread::current()); }

  // These two are for the thread itself, running. It may lose the turn only while it is outside.
  void go_outside() {
    is_outside = true;
    Thread::current().keeps_turn = pins_in_place();
  }
  void come_inside() {
    is_outside = false;
    Thread::current().keeps_turn = true;
  }
  bool pins_in_place() const {
    return call->role == NativeRole::reads_arrays || call->role == NativeRole::zlib_to_array;
  }

  uint64_t number = 0;
  // It runs code that a replay does not, and so what it does to the VM is logged, and what the VM tells it is not.
  bool is_outside = false;
  LoggedCall base;
  LoggedCall* call = &base;
  std::vector<PinnedArray> pins;
};

}  // namespace vm::replay
