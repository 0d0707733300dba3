#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <utility>
#include <vector>

#include "runtime/thread.hpp"

namespace vm {

// The slots that hold references, for each place of a stream at which a frame has been seen. Threads that freeze their
// frames ask it while others run, so it takes no lock: lists only grow, at their heads.
class ReferenceMaps {
 public:
  ReferenceMaps() = default;
  ReferenceMaps(const ReferenceMaps&) = delete;
  ReferenceMaps& operator=(const ReferenceMaps&) = delete;
  ~ReferenceMaps() {
    for (const std::atomic<Map*>& list : lists_) {
      for (const Map* map = list.load(); map != nullptr;) delete std::exchange(map, map->next);
    }
  }

  const std::vector<uint32_t>* find(LowAddress position, FrameState state) const {
    const Map* map = lists_[list_of(position)].load(std::memory_order_acquire);
    while (map != nullptr && (map->position != position || map->state != state)) map = map->next;
    return map != nullptr ? &map->slots : nullptr;
  }

  const std::vector<uint32_t>* add(LowAddress position, FrameState state, std::vector<uint32_t> slots) {
    std::atomic<Map*>& list = lists_[list_of(position)];
    auto* map = new Map{position, state, list.load(), std::move(slots)};
    while (!list.compare_exchange_weak(map->next, map)) {
    }
    return &map->slots;
  }

 private:
  struct Map {
    LowAddress position;
    FrameState state;
    Map* next;
    std::vector<uint32_t> slots;
  };

  static constexpr size_t list_count = 7;
  static size_t list_of(LowAddress position) { return position % list_count; }

  std::array<std::atomic<Map*>, list_count> lists_{};
};

}  // namespace vm
