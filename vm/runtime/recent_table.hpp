#pragma once

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "base/memory/memory.hpp"

namespace vm {

// A cache that running threads share without a lock. An entry is written once, and stays until the whole table is
// emptied, so a reader never sees half of one. A key is neither 0 nor all ones.
template <typename Value, size_t size>
class RecentTable {
 public:
  // The result is valid until the next safepoint.
  const Value* find(uint64_t key) const {
    for (size_t i = 0; i < probes; i++) {
      const Entry& entry = entries_of(key)[i];
      if (entry.key.load(std::memory_order_acquire) == key) [[likely]] {
        return &entry.value;
      }
    }
    return nullptr;
  }

  // Does nothing if the key's places are taken.
  void add(uint64_t key, const Value& value) {
    for (size_t i = 0; i < probes; i++) {
      Entry& entry = entries_of(key)[i];
      uint64_t seen = entry.key.load(std::memory_order_relaxed);
      if (seen != 0 || !entry.key.compare_exchange_strong(seen, being_written)) continue;
      entry.value = value;
      entry.key.store(key, std::memory_order_release);
      return is_used_.store(true, std::memory_order_relaxed);
    }
  }

  // While the world is stopped.
  void clear() {
    if (is_used_.exchange(false)) std::memset(memory_.begin(), 0, memory_.size());
  }

 private:
  static constexpr size_t probes = 4;
  static constexpr uint64_t being_written = ~uint64_t{0};
  static_assert(std::has_single_bit(size));

  struct Entry {
    std::atomic<uint64_t> key;
    Value value;
  };

  // Fibonacci hashing.
  Entry* entries_of(uint64_t key) const {
    return reinterpret_cast<Entry*>(memory_.begin()) + (key * 0x9e3779b97f4a7c15 >> (64 - std::countr_zero(size)));
  }

  Mapping memory_{(size + probes) * sizeof(Entry)};
  std::atomic<bool> is_used_ = false;
};

}  // namespace vm
