#pragma once

#include <cstddef>

#include "base/memory/memory.hpp"
#include "object/object.hpp"

namespace vm {

// Data of this alignment shares no cache line with its neighbours, nor a pair of lines that are fetched together.
inline constexpr size_t unshared_alignment = 128;

// A stretch of the heap that fills from its start. Positions are offsets from the heap base.
struct Space {
  size_t used() const { return top - begin; }
  size_t room() const { return end - top; }
  bool holds(Ref ref) const { return offset_of(ref) - begin < used(); }

  static size_t offset_of(Ref ref) { return static_cast<size_t>(ref) << ref_shift; }
  static Object* object_at(size_t offset) { return reinterpret_cast<Object*>(heap_base + offset); }

  // What is left of a buffer is a *gap* of zeros, and no object begins with one.
  template <typename Visit>
  void for_each_object(Visit visit) const {
    for (size_t offset = begin; offset < top;) {
      Object* object = object_at(offset);
      const bool is_gap = object->klass() == nullptr;
      offset += is_gap ? object_alignment : object->size();
      if (!is_gap) visit(object);
    }
  }

  size_t begin = 0;
  size_t top = 0;
  size_t end = 0;
};

// The heap's address space: the card table, a gap for null, eden, two survivor spaces, then the old space.
// The old space has room for all the young besides the maximum, so that promotion cannot fail.
class Spaces {
 public:
  Spaces(size_t max_heap, size_t max_eden);

  bool is_young(Ref ref) const { return static_cast<uint32_t>(ref) - first_young_ < young_words_; }

  // For `ulimit -d`: makes that much of the old space, or of eden and half as much of each survivor space, usable.
  // False if the limit is reached.
  bool commit_old(size_t size);
  bool commit_young(size_t size);

  // These give pages back to the system, with those of the tables that describe them.
  // Eden, which is empty, keeps its first `kept` bytes, and each survivor space its first `survivors_kept`.
  void release_young(size_t kept, size_t survivors_kept);
  // From one offset to another, both beyond the old space's top. That range is then zero.
  void release_old(size_t begin, size_t end);

  size_t allocate_old(size_t size) {
    note_old_object(old.top, size);
    old.top += size;
    return old.top - size;
  }
  // Or a gap. Workers may note different ones at once.
  void note_old_object(size_t start, size_t size) {
    for (size_t card = (start + card_size - 1) >> card_shift; card << card_shift < start + size; card++) {
      covering_objects()[card] = static_cast<Ref>(start >> ref_shift);
    }
  }
  void clean_old_cards();
  void prefetch_covering(size_t card) const { __builtin_prefetch(covering_objects() + card); }
  // The old object, or the gap, that holds a card's first byte.
  size_t object_covering(size_t card) const { return Space::offset_of(covering_objects()[card]); }

  static constexpr size_t card_size = size_t{1} << card_shift;
  static constexpr size_t largest_eden = 256 * megabyte;

  Space eden;
  Space survivors;
  Space spare;  // Empty between collections.
  Space old;
  Ref pending_references = Ref::null;

 private:
  void release(size_t begin, size_t end);
  Ref* covering_objects() const { return reinterpret_cast<Ref*>(covering_.begin()); }

  // Workers read these for each object, and so they are kept apart from the tops, which workers write.
  alignas(unshared_alignment) uint32_t first_young_;
  uint32_t young_words_;
  Mapping memory_;
  Mapping covering_;
  size_t committed_old_ = 0;
  size_t committed_young_ = 0;
};

}  // namespace vm
