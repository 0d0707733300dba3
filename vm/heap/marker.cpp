#include "heap/marker.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>

#include "heap/object_references.hpp"

namespace vm {
namespace {

constexpr size_t slice_length = 256;

}  // namespace

void Marker::keep(LoaderData& data) {
  if (std::atomic_ref(data.is_marked).exchange(true, std::memory_order_relaxed)) return;
  data.for_each_root([this](Ref& cell) { reach(cell); });
}

[[gnu::always_inline]] inline void Marker::keep_class(const Klass* klass) {
  LoaderData& data = klass->loader_data();
  if (!std::atomic_ref(data.is_marked).load(std::memory_order_relaxed)) keep(data);
}

// The slices are the leaves of a binary tree, numbered in order. Halves are left on the stack for other workers.
void Marker::scan_slices(Task task) {
  Object* array = Object::at(task.object);
  const size_t length = array->length();
  uint32_t count = task.slices & -task.slices;
  const uint32_t first = (task.slices - count) / 2;
  while ((count /= 2) != 0) {
    if ((first + count) * slice_length < length) stack.push({task.object, 2 * first + 3 * count});
  }
  const size_t begin = first * slice_length;
  for (size_t i = std::min(begin + slice_length, length); i-- != begin;) reach(array->elements<Ref>()[i]);
  effort_ += slice_length / 16;
}

void Marker::scan_special(Object* object, const Klass* klass) {
  if (klass->shape == Shape::reference_array && static_cast<size_t>(object->length()) > slice_length) {
    const auto slices = static_cast<uint32_t>((object->length() + slice_length - 1) / slice_length);
    return stack.push({object->ref(), std::bit_ceil(slices)});
  }
  for_each_strong_reference(object, klass, [this](Ref& cell) { reach(cell); });
  if (klass->shape == Shape::mirror) {
    keep_class(Klass::of_mirror(object));
  } else if (klass->shape == Shape::class_loader) {
    if (auto* data = object->field<LoaderData*>(known::loader_data)) keep(*data);
  } else if (klass->is_reference_class()) {
    const Ref referent = object->field<Ref>(known::reference_referent);
    if (referent != Ref::null && !live_.is_live(referent) && !references.defer(object)) reach(referent);
  }
}

template <bool is_alone>
[[gnu::always_inline]] inline void Marker::mark(Ref ref) {
  Object* object = Object::at(ref);
  const Klass* klass = object->klass();
  const size_t size = size_of(object, klass);
  if (!live_.mark<is_alone>(ref, size)) return;
  marked_bytes += size;
  keep_class(klass);
  if (klass->shape == Shape::plain) [[likely]] {
    for (const uint32_t offset : klass->reference_offsets()) reach(object->field<Ref>(offset));
  } else if (klass->shape != Shape::primitive_array) {
    scan_special(object, klass);
  }
}

// An object waits in a short queue while its header is fetched, so that several cache misses overlap.
template <bool is_alone>
bool Marker::run(size_t effort) {
  constexpr size_t queue_length = 16;
  std::array<Ref, queue_length> queue;
  size_t added = 0;
  size_t removed = 0;
  effort_ = 0;
  do {
    while (added - removed < queue_length && !stack.empty() && effort_ < effort) {
      const Task task = stack.pop();
      effort_++;
      if (task.slices != 0) [[unlikely]] {
        scan_slices(task);
        continue;
      }
      __builtin_prefetch(Object::at(task.object));
      queue[added++ % queue_length] = task.object;
    }
    if (added == removed) return !stack.empty();
    mark<is_alone>(queue[removed++ % queue_length]);
  } while (true);
}

bool Marker::run(size_t effort, bool is_alone) { return is_alone ? run<true>(effort) : run<false>(effort); }

}  // namespace vm
