#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "base/part.hpp"
#include "heap/allocation_buffer.hpp"
#include "heap/roots.hpp"

namespace vm {

// An object's *birth* is the number of bytes that the run had allocated before it. No collection, tier or size of heap
// changes that, so it names the same object in a run and in each of its replays.
//
// It costs generated code nothing. In eden the birth follows from the address, and only objects that leave get an
// entry. It is made before the first allocation, in a run whose threads take turns.
class Births : public Part<Births>, public RootSource {
 public:
  static constexpr uint64_t none = UINT64_MAX;

  Births();

  // These are for the thread that has the turn, or while that is stopped.
  uint64_t allocated() const { return closed_ + (buffer_ != nullptr ? buffer_->top - open_start_ : 0); }
  uint64_t birth_of(Ref object) const;
  // Null if it is yet to be allocated, or has been collected.
  Ref object_with(uint64_t birth) const;
  // The buffer of the thread that has the turn, or null.
  void use_buffer(AllocationBuffer* buffer);
  // `on_birth` is called as that object is allocated. It has no header yet.
  void await(uint64_t birth);
  std::function<void()> on_birth;

  // For the heap. The first comes before the buffer is changed other than by allocating in it, and the second after.
  void close_stretch();
  void open_stretch();
  void note_allocation(size_t start, size_t size, bool is_old);
  void begin_young_collection(size_t eden_end, size_t old_begin);
  void note_copy(Ref from, Ref to) {
    if (static_cast<size_t>(from) << ref_shift < eden_end_) copied_.add(to, birth_in(stretch_at(from), from));
  }
  void update_weak_roots(bool young_only, const WeakUpdate& update) override;

 private:
  // Objects of eden that were allocated one after the other. Its start is an offset from the heap base.
  struct Stretch {
    size_t start;
    size_t size;
    uint64_t birth;
  };

  // Two arrays, so that a search reads only one.
  struct Entries {
    void add(Ref object, uint64_t birth) {
      objects.push_back(object);
      births.push_back(birth);
    }
    void keep_if(const std::function<bool(Ref&, uint64_t)>& is_kept);

    std::vector<Ref> objects;
    std::vector<uint64_t> births;
  };

  static uint64_t birth_in(const Stretch& stretch, Ref object) {
    return stretch.birth + (static_cast<size_t>(object) << ref_shift) - stretch.start;
  }
  const Stretch& stretch_at(Ref object) const;
  Stretch open() const { return {open_start_, allocated() - closed_, closed_}; }
  void add_stretch(size_t start, size_t size);

  AllocationBuffer* buffer_ = nullptr;
  size_t open_start_ = 0;  // Of what has been allocated in the buffer since the last stretch was closed.
  uint64_t closed_ = 0;
  uint64_t awaited_ = none;
  std::vector<Stretch> stretches_;
  Entries young_;
  Entries old_;

  // During a young collection.
  size_t eden_end_ = 0;
  size_t old_begin_ = 0;
  Entries copied_;
};

}  // namespace vm
