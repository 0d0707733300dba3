#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "heap/found_references.hpp"

// SoftReference.get() stamps the reference with a clock that the heap sets. Here that clock counts the kilobytes
// that the program has allocated, so that no run depends on the time.
namespace vm {

// For a thread that is running in the VM.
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
  struct Entry {
    Ref reference;
    Ref referent;
  };

  explicit SoftQueue(uint64_t longest_idle);

  // False, and it is not added, if it has been idle for too long.
  bool add(const FoundSoftReference& found);
  size_t size() const { return size_; }
  // Removes that many. The order within them is of no meaning.
  std::vector<Entry> take(size_t count);

 private:
  // Those with one stamp. There are few stamps, so this is cheaper than sorting.
  struct Group {
    std::vector<Entry> entries;
    size_t ordered = 0;  // The first so many are in the order of their addresses.
  };

  int64_t oldest_use_ = INT64_MIN;
  std::map<int64_t, Group> groups_;
  size_t size_ = 0;
};

}  // namespace vm
