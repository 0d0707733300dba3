#include "heap/compaction.hpp"

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <mutex>
#include <vector>

#include "heap/object_references.hpp"

namespace vm {
namespace {

// Workers take *regions* in the order of their addresses. Updating a region's references is most of the work, and
// waits for nothing. Only then does the worker wait until the place to which the region slides has been vacated.
class Compaction {
 public:
  Compaction(Spaces& spaces, const LiveMap& live) : spaces_(spaces), live_(live) {
    const size_t size = Workers::grain(512 * kilobyte, 8 * Spaces::card_size);
    for (size_t offset = spaces.old.begin; offset < spaces.old.top; offset += size) {
      regions_.push_back(region_at(offset));
    }
    regions_.push_back({spaces.old.top});
  }

  void run(Workers& workers) {
    constexpr size_t worth_a_helper = 4;
    workers.for_each_index(regions_.size() - 1, worth_a_helper, [this](size_t index) {
      const size_t end = regions_[index + 1].begin;
      update_references(regions_[index], end);
      slide(regions_[index].begin, end);
      note_vacated(index);
    });
    spaces_.old.top = new_place(spaces_.old.top);
  }

 private:
  // Offsets from the heap base. A region may begin within an array, whose header is gone by the time of its turn.
  struct Region {
    size_t begin;
    size_t first_object = begin;
    size_t elements_end = begin;  // Of such an array, if it holds references.
    bool is_vacated = false;
  };

  Region region_at(size_t offset) const {
    const size_t start = spaces_.object_covering(offset >> card_shift);
    Object* object = Space::object_at(start);
    if (!live_.is_live(object->ref())) return {offset};
    const Klass* klass = object->klass();
    if (!klass->is_array() || offset < start + Object::elements_offset) return {start};
    const bool has_references = klass->shape == Shape::reference_array;
    return {offset, start + object->size(),
            has_references ? start + Object::ref_element_offset(object->length()) : offset};
  }

  size_t new_place(size_t offset) const { return Space::offset_of(live_.forward(Space::object_at(offset)->ref())); }

  void update(Ref& cell) const {
    if (cell == Ref::null) return;
    // A store would dirty the cache line, and in a forked process copy the page.
    if (const Ref moved = live_.forward(cell); moved != cell) cell = moved;
  }

  void update_elements(size_t begin, size_t end) const {
    for (size_t offset = begin; offset < end; offset += sizeof(Ref))
      update(*reinterpret_cast<Ref*>(heap_base + offset));
  }

  void update_references(const Region& region, size_t end) const {
    update_elements(region.begin, std::min(region.elements_end, end));
    size_t place = new_place(std::min(region.first_object, end));
    for (size_t offset = region.first_object; (offset = live_.next_live(offset, end)) < end;) {
      for (const size_t run_end = live_.next_dead(offset, end); offset < run_end;) {
        constexpr size_t prefetch_distance = 1024;
        __builtin_prefetch(heap_base + offset + prefetch_distance);
        Object* object = Space::object_at(offset);
        const Klass* klass = object->klass();
        const size_t size = size_of(object, klass);
        if (klass->shape == Shape::reference_array) {
          update_elements(offset + Object::elements_offset,
                          std::min(offset + Object::ref_element_offset(object->length()), end));
        } else {
          for_each_reference(object, klass, [this](Ref& cell) { update(cell); });
        }
        if (place != offset) spaces_.note_old_object(place, size);
        place += size;
        offset += size;
      }
    }
  }

  void slide(size_t begin, size_t end) {
    size_t place = new_place(begin);
    const size_t place_end = new_place(end);
    if (place == place_end || place_end == end) return;
    await_vacated(std::min(place_end, begin));
    for (size_t offset = begin; (offset = live_.next_live(offset, end)) < end;) {
      const size_t size = live_.next_dead(offset, end) - offset;
      if (place != offset) std::memmove(heap_base + place, heap_base + offset, size);
      place += size;
      offset += size;
    }
  }

  void await_vacated(size_t end) {
    std::unique_lock lock(mutex_);
    vacated_.wait(lock, [&] { return regions_[first_occupied_].begin >= end; });
  }

  void note_vacated(size_t index) {
    std::unique_lock lock(mutex_);
    regions_[index].is_vacated = true;
    if (index != first_occupied_) return;
    while (regions_[first_occupied_].is_vacated) first_occupied_++;
    lock.unlock();
    vacated_.notify_all();
  }

  Spaces& spaces_;
  const LiveMap& live_;
  std::vector<Region> regions_;  // And one that marks the end.
  std::mutex mutex_;
  std::condition_variable vacated_;
  size_t first_occupied_ = 0;
};

}  // namespace

void compact_old_space(Spaces& spaces, const LiveMap& live, Workers& workers) {
  spaces.clean_old_cards();
  Compaction(spaces, live).run(workers);
}

}  // namespace vm
