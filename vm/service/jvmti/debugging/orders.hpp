#pragma once

#include <optional>
#include <vector>

#include "object/value.hpp"
#include "service/jvmti/debugging/stops.hpp"
#include "service/jvmti/thread_settings.hpp"

namespace vm::jvmti {

// A number, or an object that it keeps alive.
class HeldValue {
 public:
  HeldValue() = default;
  HeldValue(BasicType type, Value value)
      : bits_(value.bits()), root_(type == BasicType::reference ? new_global_root(value.handle()) : nullptr) {}

  Slot slot() const { return root_ != nullptr ? static_cast<uint32_t>(*root_) : bits_; }

 private:
  Slot bits_ = 0;
  OwnedRoot root_;
};

inline Value value_in_slot(BasicType type, Slot slot) {
  return type == BasicType::reference ? Value(from_slot<Handle>(slot)) : Value(slot);
}

// What agents want of one thread's frames. The thread does it itself, at that frame's next step. A frame is known by
// its *height*, which is 1 for the oldest. Another thread touches this only while the world is stopped.
struct Orders : Attachment {
  struct Notice {
    jint height;
    const Environment* environment;
  };
  struct Write {
    jint height;
    uint32_t slot;
    HeldValue value;
  };
  // PopFrame has no result.
  struct Exit {
    jint height;
    std::optional<HeldValue> result;
  };
  // For the caller of a frame that has been popped, which is then just past its call.
  struct Repetition {
    jint height;
    uint16_t bci;
    std::vector<HeldValue> arguments;  // One for each slot.
  };

  static Orders& of(const ThreadSettings& settings) { return settings.debugging.get<Orders>(); }
  static Orders& of(const Thread& thread) { return of(ThreadSettings::of(thread)); }

  bool has_work() const { return !writes.empty() || exit || repetition; }

  std::vector<Notice> notices;  // NotifyFramePop's.
  std::vector<Write> writes;    // To the locals of frames that are compiled or frozen.
  std::optional<Exit> exit;
  std::optional<Repetition> repetition;
  // The thread is observed until its next step, by when all its frames are in resumable streams.
  bool is_unsettled = false;

  // The rest is the thread's own memory.
  EventSet events = 0;                  // That any environment wants in it.
  const Slot* entered_frame = nullptr;  // Its MethodEntry is due.
  std::optional<HeldValue> reported;    // The exception that is on its way to a handler.
  uint32_t hidden_work = 0;             // How deep it is in the linking of a bytecode, whose steps are not shown.
};

// For the current thread, whose top frame is in a resumable stream or has thrown. True if that has been diverted.
bool obey_orders(Orders& orders);

// The top frame is about to end. Posts MethodExit and FramePop. There is no result if an exception ends it.
void report_frame_exit(Orders& orders, const Method& method, std::optional<Value> result);

// Whether the object, or null, may be where that method has declared such a type.
bool fits_descriptor(const Method& user, std::string_view descriptor, Handle object);
// It lasts as long as the handle does.
jvalue jvalue_of(BasicType type, Value value);

}  // namespace vm::jvmti
