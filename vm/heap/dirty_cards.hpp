#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "heap/object_references.hpp"
#include "heap/spaces.hpp"
#include "heap/workers.hpp"

namespace vm {

// The dirty cards of the old space, as it was before a young collection promoted anything. Workers take them a stripe
// at a time. A card is named by its number, which counts from the heap base.
class DirtyCards {
 public:
  explicit DirtyCards(const Spaces& spaces)
      : spaces_(spaces), old_end_(spaces.old.top), next_(spaces.old.begin >> card_shift) {}

  bool has_stripes() const { return next_.load(std::memory_order_relaxed) < last(); }

  // Cleans the next stripe, and lists its dirty cards, the lowest last.
  void take_stripe(std::vector<uint32_t>& cards) {
    const size_t first = std::min(next_.fetch_add(stripe_, std::memory_order_relaxed), last());
    clean(first, std::min(first + stripe_, last()), cards);
  }

  // Promoted objects may share the last card, and dirty it. So it is in no stripe, and is taken before any is copied.
  void take_last_card(std::vector<uint32_t>& cards) const { clean(last(), last() + 1, cards); }

  void prefetch(size_t card) const {
    constexpr size_t cache_line = 64;
    spaces_.prefetch_covering(card);
    for (size_t offset = 0; offset < Spaces::card_size; offset += cache_line) {
      __builtin_prefetch(heap_base + (card << card_shift) + offset);
    }
  }

  // A Reference's referent is among them.
  template <typename Visit>
  void for_each_cell(size_t card, Visit visit) const {
    const size_t end = std::min((card + 1) << card_shift, old_end_);
    if (end == card << card_shift) return;
    Ref* const low = reinterpret_cast<Ref*>(heap_base + (card << card_shift));
    Ref* const high = reinterpret_cast<Ref*>(heap_base + end);
    for (size_t offset = spaces_.object_covering(card); offset < end;) {
      Object* object = Space::object_at(offset);
      const Klass* klass = object->klass();
      if (klass == nullptr) [[unlikely]] {
        offset = std::max(offset + object_alignment, card << card_shift);
        continue;
      }
      if (klass->shape == Shape::reference_array) {
        Ref* const last = std::min(high, object->elements<Ref>() + object->length());
        for (Ref* cell = std::max(low, object->elements<Ref>()); cell < last; cell++) visit(*cell);
      } else {
        for_each_reference(object, klass, [&](Ref& cell) {
          if (&cell >= low && &cell < high) visit(cell);
        });
      }
      offset += size_of(object, klass);
    }
  }

 private:
  size_t last() const { return old_end_ >> card_shift; }

  static void clean(size_t first, size_t end, std::vector<uint32_t>& cards) {
    uint8_t* const table = card_of(heap_base);
    if (std::memchr(table + first, dirty_card, end - first) == nullptr) return;
    for (size_t card = end; card-- != first;) {
      if (table[card] == dirty_card) cards.push_back(card);
    }
    std::memset(table + first, 0, end - first);
  }

  const Spaces& spaces_;
  const size_t old_end_;
  const size_t stripe_ = Workers::grain(1024, 64);  // In cards.
  std::atomic<size_t> next_;
};

}  // namespace vm
