#include "heap/marker.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <span>

#include "heap/object_references.hpp"

namespace vm {
namespace {

constexpr size_t slice_length = 256;

bool is_near(Ref one, Ref other) {
  constexpr uint32_t words = 128;
  return static_cast<uint32_t>(one) - static_cast<uint32_t>(other) + words < 2 * words;
}

}  // namespace

void Marker::keep(LoaderData& data) {
  if (std::atomic_ref(data.is_marked).exchange(true, std::memory_order_relaxed)) return;
  data.for_each_root([this](Ref& cell) { reach(cell); });
}

[[gnu::always_inline]] inline void Marker::keep_class(const Klass* klass) {
  LoaderData& data = klass->loader_data();
  if (!std::atomic_ref(data.is_marked).load(std::memory_order_relaxed)) keep(data);
}

void Marker::push_slices(Object* array, uint32_t run) { stack.push(Task{run} << 32 | static_cast<Task>(array->ref())); }

// The slices are the leaves of a binary tree, numbered in order. Halves are left on the stack for other workers.
void Marker::scan_slices(Object* array, uint32_t run) {
  const size_t length = array->length();
  uint32_t count = run & -run;
  const uint32_t first = (run - count) / 2;
  while ((count /= 2) != 0) {
    if ((first + count) * slice_length < length) push_slices(array, 2 * (first + count) + count);
  }
  const size_t begin = first * slice_length;
  for (size_t i = std::min(begin + slice_length, length); i-- != begin;) reach(array->elements<Ref>()[i]);
}

void Marker::scan_special(Object* object, const Klass* klass) {
  if (klass->shape == Shape::reference_array) {
    const auto slices = static_cast<uint32_t>((object->length() + slice_length - 1) / slice_length);
    return push_slices(object, std::bit_ceil(slices));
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

// References are pushed last first. Marking then follows the order in which the young collector laid objects out.
[[gnu::always_inline]] inline void Marker::mark(Ref ref, LiveMap::Writer& writer) {
  Object* object = Object::at(ref);
  const Klass* klass = object->klass();
  const size_t size = size_of(object, klass);
  // Scanning a small object twice does no harm.
  const bool is_simple = klass->shape == Shape::plain || (klass->is_array() && size <= slice_length * sizeof(Ref));
  if (!(is_simple ? writer.mark(ref, size) : writer.claim(ref, size))) return;
  keep_class(klass);
  if (klass->shape == Shape::plain) [[likely]] {
    const std::span<const uint32_t> offsets = klass->reference_offsets();
    for (size_t i = offsets.size(); i-- != 0;) reach(object->field<Ref>(offsets[i]));
  } else if (klass->shape == Shape::reference_array && is_simple) {
    for (size_t i = object->length(); i-- != 0;) reach(object->elements<Ref>()[i]);
  } else if (klass->shape != Shape::primitive_array) {
    scan_special(object, klass);
  }
}

// An object far from the last waits in a short queue while its header is fetched, so that cache misses overlap.
bool Marker::run(size_t effort, bool is_alone) {
  constexpr size_t queue_length = 16;
  std::array<Ref, queue_length> queue;
  size_t added = 0;
  size_t removed = 0;
  LiveMap::Writer writer(live_, is_alone, marked_bytes);
  Ref last = Ref::null;
  for (size_t done = 0;;) {
    Ref next = Ref::null;
    if (added - removed < queue_length && !stack.empty() && done < effort) {
      const Task task = stack.pop();
      next = static_cast<Ref>(static_cast<uint32_t>(task));
      done++;
      if (task >> 32 != 0) [[unlikely]] {
        scan_slices(Object::at(next), task >> 32);
        done += slice_length / 16;
        continue;
      }
      if (!is_near(next, last)) {
        __builtin_prefetch(Object::at(next));
        queue[added++ % queue_length] = next;
        continue;
      }
    } else if (added != removed) {
      next = queue[removed++ % queue_length];
    } else {
      return !stack.empty();
    }
    mark(next, writer);
    last = next;
  }
}

}  // namespace vm
