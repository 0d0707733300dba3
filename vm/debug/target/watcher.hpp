#pragma once

#include <functional>
#include <vector>

#include "debug/target/heap_writes.hpp"
#include "debug/target/kept_value.hpp"
#include "debug/target/sieving.hpp"

namespace vm::debugger {

// What a watch has seen happen.
struct SeenWrite {
  WriteKind kind;
  const RunThread* thread;
  Method* method;
  uint32_t bci;
  Position position;
  KeptValue old_value = {};
  KeptValue new_value = {};
  std::optional<FrameAddress> earlier = {};  // As in a Write. Then the position is not known.
  bool is_own_store = false;                 // The bytecode is known to have aimed at the location.
};

// Follows one location for the length of a quest. A write is noted before its bytecode, and reported after it.
class Watcher {
 public:
  using Report = std::function<void(SeenWrite)>;

  // `cell` holds the location's object, if it has one. The latest number in a heap location is kept in `notepad`.
  Watcher(Location location, const Ref* cell, Slot* notepad, const RunClock& clock, Report report);

  // Before a bytecode, in this order. The second is true if the frame has to stay in its traced stream.
  void settle(const Sight& sight);
  bool prepare(const Sight& sight);
  void see_throw(const Sight& sight);
  // For a write that had no wire. It is put down to the holder's latest bytecode, in that frame.
  void compare(const Frame& frame, Position position);

  // The write is one that `is_own_store`.
  SampleWrite sample_of(const SeenWrite& write) const;

  bool wants_throws() const { return !location_.is_in_heap(); }

 private:
  struct Pending {
    SeenWrite write;
    uint32_t thread;
    uint64_t offset;
    bool is_certain;
  };

  bool is_gone() const { return cell_ != nullptr && *cell_ == Ref::null; }
  TypedValue read() const { return TypedValue::read(*cell_, location_.offset, location_.type); }
  bool has_changed() const { return read().bits != (notepad_ != nullptr ? *notepad_ : last_object_.get().bits); }
  // Returns the value that the location had until now.
  KeptValue renew();
  bool prepare_heap_write(const Sight& sight);
  bool prepare_local_write(const Sight& sight);
  bool is_in_own_frame(const Sight& sight) const;
  bool is_about_own_local(const Sight& sight) const;
  void note_writes_under_way();
  void settle_earlier_writes();
  bool has_ended(Pending& pending);
  void finish(Pending& pending, const Frame& frame);
  static const Field* field_named_by(const SeenWrite& write);
  bool names_own_field(const SeenWrite& write) const;

  Location location_;
  const Ref* cell_;
  Slot* notepad_;  // Null unless the location is a number in the heap.
  const RunClock& clock_;
  Report report_;
  KeptValue last_object_;
  std::vector<Pending> pending_;    // A write may wait for a class to be initialised, or for the thread's next turn.
  std::vector<SeenWrite> earlier_;  // Those that were waiting when the quest began. No wire follows them.
};

}  // namespace vm::debugger
