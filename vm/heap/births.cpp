#include "heap/births.hpp"

#include <algorithm>
#include <utility>

#include "base/fatal.hpp"
#include "base/memory/memory_reserve.hpp"
#include "heap/heap.hpp"
#include "heap/spaces.hpp"

namespace vm {

Births::Births() { Heap::get().roots.add(*this); }

uint64_t Births::birth_of(Ref object) const {
  const auto holds = [&](const Stretch& each) { return Space::offset_of(object) - each.start < each.size; };
  if (holds(open())) return birth_in(open(), object);
  if (const auto stretch = std::ranges::find_if(stretches_, holds); stretch != stretches_.end())
    return birth_in(*stretch, object);
  for (const Entries* entries : {&young_, &old_}) {
    const auto found = std::ranges::find(entries->objects, object);
    if (found != entries->objects.end()) return entries->births[found - entries->objects.begin()];
  }
  fatal("an object has no birth");
}

Ref Births::object_with(uint64_t birth) const {
  const auto holds = [&](const Stretch& each) { return birth - each.birth < each.size; };
  const auto object_in = [&](const Stretch& each) { return Space::object_at(each.start + birth - each.birth)->ref(); };
  if (holds(open())) return object_in(open());
  if (const auto stretch = std::ranges::find_if(stretches_, holds); stretch != stretches_.end())
    return object_in(*stretch);
  for (const Entries* entries : {&young_, &old_}) {
    const auto found = std::ranges::find(entries->births, birth);
    if (found != entries->births.end()) return entries->objects[found - entries->births.begin()];
  }
  return Ref::null;
}

void Births::use_buffer(AllocationBuffer* buffer) {
  close_stretch();
  buffer_ = buffer;
  open_stretch();
}

void Births::await(uint64_t birth) {
  close_stretch();
  awaited_ = birth >= closed_ ? birth : none;
  open_stretch();
}

void Births::add_stretch(size_t start, size_t size) {
  const UnfailingAllocation unfailing("while objects were numbered");
  Stretch* last = stretches_.empty() ? nullptr : &stretches_.back();
  if (last != nullptr && last->start + last->size == start && last->birth + last->size == closed_) {
    last->size += size;
  } else {
    stretches_.push_back({start, size, closed_});
  }
  closed_ += size;
}

void Births::close_stretch() {
  const Stretch stretch = open();
  if (stretch.size != 0) add_stretch(std::exchange(open_start_, buffer_->top), stretch.size);
}

// The buffer ends where the awaited object would begin, so that generated code calls the runtime for that.
void Births::open_stretch() {
  if (buffer_ == nullptr) return;
  open_start_ = buffer_->top;
  const size_t room = buffer_->end - buffer_->top;
  const size_t excess = room - std::min<uint64_t>(room, awaited_ - closed_);
  buffer_->end -= excess;
  buffer_->taken -= excess;
}

void Births::note_allocation(size_t start, size_t size, bool is_old) {
  if (is_old) {
    const UnfailingAllocation unfailing("while objects were numbered");
    old_.add(Space::object_at(start)->ref(), closed_);
    closed_ += size;
  } else {
    add_stretch(start, size);
  }
  const bool is_awaited = awaited_ < closed_;
  if (is_awaited) awaited_ = none;
  open_stretch();
  if (is_awaited) on_birth();
}

void Births::begin_young_collection(size_t eden_end, size_t old_begin) {
  eden_end_ = eden_end;
  old_begin_ = old_begin;
  std::ranges::sort(stretches_, {}, &Stretch::start);
}

const Births::Stretch& Births::stretch_at(Ref object) const {
  return *std::prev(std::ranges::upper_bound(stretches_, Space::offset_of(object), {}, &Stretch::start));
}

void Births::Entries::keep_if(const std::function<bool(Ref&, uint64_t)>& is_kept) {
  size_t kept = 0;
  for (size_t i = 0; i < objects.size(); i++) {
    if (!is_kept(objects[i], births[i])) continue;
    objects[kept] = objects[i];
    births[kept++] = births[i];
  }
  objects.resize(kept);
  births.resize(kept);
}

// A full collection begins with a young one that leaves nothing young.
void Births::update_weak_roots(bool young_only, const WeakUpdate& update) {
  const auto survives = [&](Ref& cell, uint64_t /*birth*/) {
    update(cell);
    return cell != Ref::null;
  };
  if (!young_only) return old_.keep_if(survives);
  young_.keep_if([&](Ref& cell, uint64_t birth) {
    if (!survives(cell, birth)) return false;
    const bool is_promoted = Space::offset_of(cell) >= old_begin_;
    if (is_promoted) old_.add(cell, birth);
    return !is_promoted;
  });
  copied_.keep_if([&](Ref& cell, uint64_t birth) {
    (Space::offset_of(cell) >= old_begin_ ? old_ : young_).add(cell, birth);
    return false;
  });
  stretches_.clear();
}

}  // namespace vm
