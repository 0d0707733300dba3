#include "heap/roots.hpp"

#include <new>

#include "heap/heap.hpp"

namespace vm {

Ref* GlobalRoots::add(Ref object) {
  const std::lock_guard lock(mutex_);
  if (free_cells_.empty()) {
    if (top_ == reinterpret_cast<Ref*>(memory_.end()) && !memory_.grow()) throw std::bad_alloc();
    free_cells_.push_back(top_++);
  }
  Ref* cell = free_cells_.back();
  free_cells_.pop_back();
  *cell = object;
  return cell;
}

void GlobalRoots::remove(Ref* cell) {
  const std::lock_guard lock(mutex_);
  *cell = Ref::null;
  free_cells_.push_back(cell);
}

void GlobalRoots::for_each(const std::function<void(Ref&)>& visit) const {
  for (Ref* cell = begin(); cell != top_; cell++) {
    if (*cell != Ref::null) visit(*cell);
  }
}

void RootSet::visit_strong(RootVisitor& visitor) {
  for (RootSource* source : sources_) source->visit_strong_roots(visitor);
  globals(Strength::strong).for_each([&](Ref& cell) { visitor.visit(cell); });
}

void RootSet::update_weak(bool young_only, const WeakUpdate& update) {
  // These come first, so that a source can tell which of its own have been cleared.
  globals(Strength::weak).for_each(update);
  for (RootSource* source : sources_) source->update_weak_roots(young_only, update);
}

void RootSet::after_collection() {
  for (RootSource* source : sources_) source->after_collection();
}

Ref* new_global_root(Handle object, Strength strength) { return Heap::get().roots.globals(strength).add(object.ref()); }

void delete_global_root(Ref* cell) {
  Heap::get().roots.globals(is_global_root(cell, Strength::weak) ? Strength::weak : Strength::strong).remove(cell);
}

bool is_global_root(const Ref* cell, Strength strength) { return Heap::get().roots.globals(strength).holds(cell); }

}  // namespace vm
