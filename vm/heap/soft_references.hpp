#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "object/object.hpp"

// SoftReference.get() stamps the reference with a clock that the collector sets. Here that clock counts the kilobytes
// that the program has allocated, so that no run depends on the time.
namespace vm {

// While the world is stopped.
void set_soft_reference_clock(uint64_t allocated_bytes);

// What a full collection keeps of the objects that only soft references reach.
struct SoftLimits {
  static constexpr SoftLimits keep_none() { return {0, 0}; }

  // The most that may be live, if that much is strongly reached. They get a part of the room that is left.
  size_t most_live(size_t strongly_reached) const {
    return strongly_reached + (heap_size > strongly_reached ? (heap_size - strongly_reached) / 8 * 5 : 0);
  }

  size_t heap_size;       // Less what must be free afterwards.
  uint64_t longest_idle;  // A reference goes once this many bytes have been allocated since its last use.
};

struct SoftOutcome {
  size_t kept_bytes = 0;
  bool has_lacked_room = false;  // For some that had not been idle for too long.
};

// Soft references, to be taken from the most recently used to the least.
class SoftQueue {
 public:
  explicit SoftQueue(uint64_t longest_idle) : longest_idle_(longest_idle) {}

  // False, and it is not added, if it has been idle for too long.
  bool add(Object* reference);
  size_t size() const { return entries_.size(); }
  // Removes that many. The order within them is of no meaning.
  std::vector<Object*> take(size_t count);

 private:
  struct Entry {
    // Of those with one stamp, the higher address is mostly the later made.
    bool operator<(const Entry& other) const {
      return last_use != other.last_use ? last_use < other.last_use : reference < other.reference;
    }

    int64_t last_use;
    Object* reference;
  };

  const uint64_t longest_idle_;
  std::vector<Entry> entries_;
  size_t in_heap_order_ = 0;  // Of the first entries. They are ordered only when there is a choice to make.
};

}  // namespace vm
