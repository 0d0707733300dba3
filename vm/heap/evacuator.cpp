#include "heap/evacuator.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <span>
#include <thread>

#include "heap/object_references.hpp"

namespace vm {
namespace {

constexpr uint32_t tenuring_age = 2 * Mark::age_unit;

// Both words, so that one instruction can claim an object. They are zero from the claim until there is a place for it.
struct alignas(uint64_t) Header {
  LowAddress klass;
  uint32_t mark;
};

std::atomic_ref<uint64_t> header_of(Object* object) { return std::atomic_ref(object->field<uint64_t>(0)); }

// Gives the header to one worker, and the forwarding pointer to the others. They do not read the copy, which may be
// unfinished, so nothing needs ordering.
Header claim(Object* object) {
  for (uint64_t seen = header_of(object).load(std::memory_order_relaxed), tries = 0;; tries++) {
    const auto header = std::bit_cast<Header>(seen);
    if (header.klass != 0) {
      if (header_of(object).compare_exchange_weak(seen, 0, std::memory_order_relaxed)) return header;
    } else if (header.mark != 0) {
      return header;
    } else {
      constexpr uint64_t patience = 1000;
      if (tries > patience) std::this_thread::yield();
      seen = header_of(object).load(std::memory_order_relaxed);
    }
  }
}

// All but the header. Most objects are a few words, too short for a call to pay.
[[gnu::always_inline]] inline void copy_fields(Object* to, Object* from, size_t size) {
  const auto copy = [&](size_t offset, size_t count) {
    std::memcpy(to->bytes() + offset, from->bytes() + offset, count);
  };
  if (size > 72) {
    copy(8, size - 8);
  } else if (size > 40) {
    copy(8, 32);
    copy(size - 32, 32);
  } else if (size >= 24) {
    copy(8, 16);
    copy(size - 16, 16);
  } else if (size == 16) {
    copy(8, 8);
  }
}

}  // namespace

Evacuator::Evacuator(Spaces& spaces, DirtyCards& cards, size_t survivor_room)
    : spaces_(spaces),
      cards_(cards),
      survivor_room_(std::min(survivor_room, spaces.spare.end - spaces.spare.begin)),
      survivors_(spaces, spaces.spare, spaces.spare.begin + survivor_room_),
      promoted_(spaces, spaces.old, spaces.old.end) {}

Ref Evacuator::copy_of(Ref original) {
  Object* object = Object::at(original);
  return object->klass() == nullptr ? object->field<Ref>(Object::mark_offset) : Ref::null;
}

[[gnu::always_inline]] inline void Evacuator::note(Ref& cell) {
  if (!spaces_.is_young(cell)) return;
  __builtin_prefetch(Object::at(cell), 1);
  stack.push(&cell);
}

// Last first, so that copying goes depth first, in the order in which programs usually allocate and walk.
[[gnu::always_inline]] inline void Evacuator::note_references(Object* moved, const Klass* klass) {
  if (klass->shape == Shape::plain) [[likely]] {
    const std::span<const uint32_t> offsets = klass->reference_offsets();
    for (size_t i = offsets.size(); i-- != 0;) note(moved->field<Ref>(offsets[i]));
    return;
  }
  if (klass->shape == Shape::primitive_array) return;
  const size_t first = stack.size();
  for_each_strong_reference(moved, klass, [this](Ref& cell) { note(cell); });
  stack.reverse_above(first);
  if (!klass->is_reference_class()) return;
  Ref& referent = moved->field<Ref>(known::reference_referent);
  if (is_collected(referent) && (klass->shape == Shape::soft_reference || !references.defer(moved))) note(referent);
}

template <bool is_alone>
[[gnu::always_inline]] inline Ref Evacuator::evacuate(Object* original) {
  Header header = is_alone ? original->field<Header>(0) : claim(original);
  if (header.klass == 0) return static_cast<Ref>(header.mark);
  const Klass* klass = from_low<Klass>(header.klass);
  const size_t size = size_of(original, klass);
  size_t place = (header.mark & Mark::age_mask) < tenuring_age ? survivors_.allocate(size) : CopyBuffer::none;
  if (place != CopyBuffer::none) {
    header.mark += Mark::age_unit;
  } else {
    place = promoted_.allocate(size);
    spaces_.note_old_object(place, size);
  }
  const auto forwarded = static_cast<uint32_t>(place >> ref_shift);
  header_of(original).store(std::bit_cast<uint64_t>(Header{0, forwarded}), std::memory_order_relaxed);
  Object* moved = Space::object_at(place);
  moved->field<Header>(0) = header;
  copy_fields(moved, original, size);
  constexpr size_t bytes_like_a_task = 128;
  effort_ += size / bytes_like_a_task;
  if (births_ != nullptr) [[unlikely]] {
    births_->note_copy(original->ref(), moved->ref());
  }
  note_references(moved, klass);
  return static_cast<Ref>(forwarded);
}

Ref Evacuator::evacuate_root(Ref original) { return evacuate<true>(Object::at(original)); }

void Evacuator::take_last_card() { cards_.take_last_card(unscanned_cards_); }

// Gathers a few cells, so that their objects are fetched together. False if there are no more cards.
bool Evacuator::scan_cards() {
  constexpr size_t enough_cells = 32;
  constexpr size_t cards_ahead = 3;
  constexpr size_t effort_of_card = 8;
  if (unscanned_cards_.empty()) {
    if (!cards_.has_stripes()) return false;
    cards_.take_stripe(unscanned_cards_);
  }
  while (!unscanned_cards_.empty() && stack.size() < enough_cells) {
    if (unscanned_cards_.size() > cards_ahead) cards_.prefetch(unscanned_cards_.end()[-1 - ptrdiff_t{cards_ahead}]);
    cards_.for_each_cell(unscanned_cards_.back(), [this](Ref& cell) { note(cell); });
    unscanned_cards_.pop_back();
    effort_ += effort_of_card;
  }
  stack.reverse_above(0);
  return true;
}

template <bool is_alone>
bool Evacuator::run(size_t effort) {
  const auto* const old_space = reinterpret_cast<const Ref*>(heap_base + spaces_.old.begin);
  for (effort_ = 0; effort_ < effort; effort_++) {
    if (stack.empty()) [[unlikely]] {
      if (!scan_cards()) return false;
      continue;
    }
    Ref* cell = stack.pop();
    const Ref moved = evacuate<is_alone>(Object::at(*cell));
    *cell = moved;
    if (cell >= old_space && spaces_.is_young(moved)) {
      std::atomic_ref(*card_of(cell)).store(dirty_card, std::memory_order_relaxed);
    }
  }
  return true;
}

bool Evacuator::run(size_t effort, bool is_alone) { return is_alone ? run<true>(effort) : run<false>(effort); }

void Evacuator::retire_buffers() {
  survivors_.retire();
  promoted_.retire();
}

}  // namespace vm
