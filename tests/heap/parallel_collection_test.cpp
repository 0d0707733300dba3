// Random heaps, collected by several workers and compared with a model.
#include <algorithm>
#include <catch2/catch.hpp>
#include <cstdlib>
#include <cstring>
#include <random>
#include <vector>

#include "heap/object_references.hpp"
#include "heap/small_heap.hpp"

namespace vm::test {
namespace {

// An object's number is in its hash. It is its index in the model, where 0 stands for null.
class ModelledHeap {
 public:
  ModelledHeap(SmallHeap& small, uint32_t seed) : small_(small), random_(seed) {
    small_.strong.resize(root_count);
    small_.weak.resize(root_count);
  }

  void change(int times) {
    for (int i = 0; i < times; i++) {
      const size_t root = random_() % root_count;
      const uint32_t choice = random_() % 100;
      if (choice < 2) {
        weak_roots_[root] = number_of(small_.weak[root] = some_object());
      } else if (choice < 40) {
        link(some_object(), some_object());
      } else {
        const Ref made = make();
        link(some_object(), made);
        if (choice < 60 && link(made, small_.strong[root])) roots_[root] = number_of(small_.strong[root] = made);
      }
    }
  }

  // Walks the heap and the model side by side. After a full collection, exactly the dead have been cleared.
  size_t count_differences(bool is_after_full) {
    differences_ = 0;
    places_.assign(model_.size(), Ref::null);
    for (size_t root = 0; root < root_count; root++) reach(small_.strong[root], roots_[root]);
    std::vector<Ref> references;
    while (!unvisited_.empty()) {
      Object* object = Object::at(unvisited_.back());
      unvisited_.pop_back();
      const Entry& entry = model_[number_of(object->ref())];
      if (object->klass() != entry.klass || object->size() != entry.size) return ++differences_;
      if (entry.klass == small_.weak_reference) references.push_back(object->ref());
      if (entry.klass == small_.bytes) {
        const std::vector<uint8_t> expected(object->length(), number_of(object->ref()));
        differences_ += !std::equal(expected.begin(), expected.end(), object->elements<uint8_t>());
      }
      for (size_t i = 0; i < entry.links.size(); i++)
        reach(object->field<Ref>(offset_of_link(object, i)), entry.links[i]);
    }
    const auto check_weak = [&](Ref cell, uint32_t& number) {
      if (places_[number] != Ref::null || is_after_full) differences_ += cell != places_[number];
      if (cell == Ref::null) number = 0;
      differences_ += number_of(cell) != number;
    };
    for (size_t root = 0; root < root_count; root++) check_weak(small_.weak[root], weak_roots_[root]);
    for (const Ref reference : references) {
      check_weak(Object::at(reference)->field<Ref>(known::reference_referent), model_[number_of(reference)].referent);
    }
    return differences_;
  }

  // By number, as count_differences() found them.
  const std::vector<Ref>& places() const { return places_; }

 private:
  struct Entry {
    Klass* klass = nullptr;
    size_t size = 0;
    std::vector<uint32_t> links = {};
    uint32_t referent = 0;
  };

  static constexpr size_t root_count = 16;

  static uint32_t number_of(Ref ref) { return ref == Ref::null ? 0 : Object::at(ref)->mark() >> Mark::hash_shift; }
  size_t offset_of_link(Object* object, size_t index) const {
    return object->klass() == small_.node ? small_.node->reference_offsets()[index] : Object::ref_element_offset(index);
  }

  // Some arrays span several cards, slices and regions.
  Ref make() {
    const uint32_t kind = random_() % 100;
    const auto length = static_cast<int32_t>(random_() % (random_() % 20 == 0 ? 12'000 : 40));
    const Ref made = kind < 65   ? small_.make(small_.node)
                     : kind < 70 ? small_.make(small_.weak_reference)
                     : kind < 85 ? small_.make_array(small_.bytes, length)
                                 : small_.make_array(small_.objects, length / 4);
    Object* object = Object::at(made);
    object->mark() = model_.size() << Mark::hash_shift;
    Entry& entry = model_.emplace_back(Entry{object->klass(), object->size()});
    if (entry.klass == small_.node) entry.links.resize(2);
    if (entry.klass == small_.objects) entry.links.resize(object->length());
    if (entry.klass == small_.bytes)
      std::memset(object->elements<uint8_t>(), static_cast<uint8_t>(number_of(made)), length);
    if (entry.klass == small_.weak_reference) {
      const Ref referent = some_object();
      object->store_ref(known::reference_referent, referent);
      entry.referent = number_of(referent);
    }
    return made;
  }

  // The end of a short walk from a root.
  Ref some_object() {
    Ref ref = small_.strong[random_() % root_count];
    for (uint32_t steps = random_() % 12; steps != 0 && ref != Ref::null; steps--) {
      const size_t links = model_[number_of(ref)].links.size();
      if (links == 0) break;
      const Ref next = Object::at(ref)->field<Ref>(offset_of_link(Object::at(ref), random_() % links));
      if (next != Ref::null) ref = next;
    }
    return ref;
  }

  // It seldom replaces a link, so that the graph grows. False if it makes none.
  bool link(Ref from, Ref to) {
    std::vector<uint32_t>& links = model_[number_of(from)].links;
    if (links.empty()) return false;
    const size_t index = random_() % links.size();
    if (links[index] != 0 && random_() % 16 != 0) return false;
    links[index] = number_of(to);
    Object::at(from)->store_ref(offset_of_link(Object::at(from), index), to);
    return true;
  }

  void reach(Ref ref, uint32_t number) {
    if (number_of(ref) != number || (places_[number] != Ref::null && places_[number] != ref)) {
      differences_++;
    } else if (std::exchange(places_[number], ref) != ref) {
      unvisited_.push_back(ref);
    }
  }

  SmallHeap& small_;
  std::mt19937 random_;
  std::vector<Entry> model_{1};
  std::vector<uint32_t> roots_ = std::vector<uint32_t>(root_count);
  std::vector<uint32_t> weak_roots_ = roots_;
  std::vector<Ref> places_;
  std::vector<Ref> unvisited_;
  size_t differences_ = 0;
};

uint32_t seeds_for_random_heaps() {
  const char* given = std::getenv("VM_TEST_SEEDS");
  return given != nullptr ? std::atoi(given) : 8;
}

TEST_CASE("a random heap is its model after each collection, with any number of workers", "[workers]") {
  const auto seed = GENERATE(range(0U, seeds_for_random_heaps()));
  const auto workers = static_cast<int32_t>(seed % 8 + 1);
  CAPTURE(seed, workers);
  SmallHeap& small = SmallHeap::emptied(workers);
  ModelledHeap heap(small, seed);
  for (int round = 1; round <= 10; round++) {
    heap.change(4000);
    const bool is_full = round % 5 == 0;
    take_pending_references();
    is_full ? collect_garbage() : small.collect_young();
    REQUIRE(heap.count_differences(is_full) == 0);
  }
  CHECK(std::ranges::count_if(heap.places(), [](Ref place) { return place != Ref::null; }) > 3000);
  if (workers > 1) CHECK(started_collector_helpers() != 0);
}

TEST_CASE("in a run with a clock, no address depends on the number of workers", "[workers]") {
  const auto places_with = [](int32_t workers) {
    SmallHeap& small = SmallHeap::emptied(workers);
    small.settings.options.schedule.has_clock = true;
    small.collect_young();
    ModelledHeap heap(small, 1);
    for (int round = 1; round <= 6; round++) {
      heap.change(4000);
      round % 3 == 0 ? collect_garbage() : small.collect_young();
    }
    REQUIRE(heap.count_differences(true) == 0);
    return heap.places();
  };
  CHECK((places_with(1) == places_with(8)));
}

TEST_CASE("workers that race for the same objects make one copy of each", "[workers]") {
  SmallHeap& small = SmallHeap::emptied(8);
  constexpr int32_t shared = 20'000;
  for (int i = 0; i < 16; i++) small.strong.push_back(small.make_array(small.objects, shared));
  const auto element = [&](size_t array, int32_t i) { return Object::at(small.strong[array])->elements<Ref>()[i]; };
  if (GENERATE(false, true)) collect_garbage();
  for (int32_t i = 0; i < shared; i++) {
    const Ref made = small.make_node(i);
    for (const Ref array : small.strong) Object::at(array)->store_ref(Object::ref_element_offset(i), made);
  }
  for (int round = 0; round < 4; round++) {
    round < 3 ? small.collect_young() : collect_garbage();
    size_t wrong = 0;
    for (int32_t i = 0; i < shared; i++) {
      wrong += small.value_of(element(0, i)) != i;
      for (size_t array = 1; array < small.strong.size(); array++) wrong += element(array, i) != element(0, i);
    }
    REQUIRE(wrong == 0);
  }
}

}  // namespace
}  // namespace vm::test
