#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "object/value.hpp"
#include "opto/code/site_table.hpp"

namespace vm::opto {

// The objects that escape analysis has left out, at one site. Deoptimisation makes them once the interpreter's frames
// stand, since that may collect, and a compiled frame has no reference map at a trap.
class VirtualObjects {
 public:
  // Copies all that it needs from the compiled frame, and from its code.
  VirtualObjects(const SiteTable& table, const CodeSite& site, const Slot* return_slot);

  // The slot of a rebuilt frame is to hold the object that the place names.
  void add_slot(ValuePlace place, Slot* slot) { slots_.emplace_back(index_of(place), slot); }
  void forget_slots_from(const Slot* first) {
    std::erase_if(slots_, [&](const auto& each) { return each.second >= first; });
  }
  // Whether the frames' lock at that position, counting from the oldest, was never taken.
  bool is_elided(size_t lock) const;

  // Makes the objects, fills their slots and takes their locks. `lockers` has the frame of each lock, oldest first, and
  // those that were not elided are the thread's latest. Throws OutOfMemoryError, and has then changed nothing.
  void make(std::span<const Slot* const> lockers);

 private:
  struct FieldValue {
    MemoryPlace place;
    Value value;
    std::optional<size_t> object;  // Or one of these objects.
  };

  struct Pending {
    uint16_t shape;
    Klass* klass;
    int32_t length;
    HeldLocks locks;
    bool is_wanted = true;  // False if it is null or real on the path that was taken.
    Handle handle{};
    std::vector<FieldValue> fields{};
  };

  size_t index_of(ValuePlace place) const;
  void take_locks(std::span<const Slot* const> lockers) const;

  std::vector<Pending> objects_;
  std::vector<std::pair<size_t, Slot*>> slots_;
};

}  // namespace vm::opto
