#pragma once

#include <functional>
#include <vector>

#include "debug/target/heap_writes.hpp"
#include "debug/target/kept_value.hpp"

namespace vm::debugger {

// What a watch has seen happen.
struct SeenWrite {
  WriteKind kind;
  Thread* thread;
  Method* method;
  uint32_t bci;
  Position position;
  KeptValue old_value = {};
  KeptValue new_value = {};
  std::optional<FrameAddress> earlier = {};  // As in a Write. Then the position is not known.
};

// Follows one location for the length of a quest. A write is noted before its bytecode, and reported after it.
class Watcher {
 public:
  using Report = std::function<void(SeenWrite)>;

  // `cell` holds the location's object, if it has one.
  Watcher(Location location, const Ref* cell, const RunClock& clock, Report report);

  // Before a bytecode, in this order. The second is true if the frame has to stay in its traced stream.
  void settle(const Sight& sight);
  bool prepare(const Sight& sight);
  void see_throw(const Sight& sight);
  // For a write that had no wire. It is put down to the holder's latest bytecode, in that frame.
  void compare(const Frame& frame, Position position);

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
  bool prepare_heap_write(const Sight& sight);
  bool prepare_local_write(const Sight& sight);
  bool is_in_own_frame(const Sight& sight) const;
  bool is_about_own_local(const Sight& sight) const;
  void note_writes_under_way();
  void settle_earlier_writes();
  bool has_ended(Pending& pending);
  void finish(Pending& pending, const Frame& frame);
  bool names_own_field(const SeenWrite& write) const;

  Location location_;
  const Ref* cell_;
  const RunClock& clock_;
  Report report_;
  KeptValue last_;
  std::vector<Pending> pending_;    // A write may wait for a class to be initialised, or for the thread's next turn.
  std::vector<SeenWrite> earlier_;  // Those that were waiting when the quest began. No wire follows them.
};

}  // namespace vm::debugger
