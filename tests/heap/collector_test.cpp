#include <sys/mman.h>

#include <catch2/catch.hpp>
#include <random>

#include "heap/small_heap.hpp"

namespace vm::test {
namespace {

TEST_CASE("a collection moves what a root reaches, and clears the weak roots of the rest") {
  SmallHeap& small = SmallHeap::emptied();
  small.strong = {small.make_node(1)};
  small.weak = {small.strong[0], small.make_node(2)};
  const Ref before = small.strong[0];
  const bool is_full = GENERATE(false, true);
  is_full ? collect_garbage() : small.collect_young();
  CHECK(small.strong[0] != before);
  CHECK(small.value_of(small.strong[0]) == 1);
  CHECK(small.weak == std::deque{small.strong[0], Ref::null});
}

TEST_CASE("a card mark keeps a young object that only an old one refers to") {
  SmallHeap& small = SmallHeap::emptied();
  small.strong = {small.make_node(1)};
  collect_garbage();
  small.weak = {small.make_node(2)};
  small.set_left(small.strong[0], small.weak[0]);
  const uint64_t full_before = heap_statistics().full_collections.count;
  for (int i = 0; i < 4; i++) small.collect_young();
  CHECK(heap_statistics().full_collections.count == full_before);
  REQUIRE(small.weak[0] != Ref::null);
  CHECK(small.left_of(small.strong[0]) == small.weak[0]);
}

TEST_CASE("a WeakReference is cleared and made pending once nothing else reaches its referent") {
  SmallHeap& small = SmallHeap::emptied();
  small.strong = {small.make(small.weak_reference), small.make_node(1)};
  const auto referent = [&] { return Object::at(small.strong[0])->field<Ref>(known::reference_referent); };
  Object::at(small.strong[0])->store_ref(known::reference_referent, small.strong[1]);
  collect_garbage();
  CHECK(referent() == small.strong[1]);
  CHECK_FALSE(has_pending_references());
  small.strong.pop_back();
  collect_garbage();
  CHECK(referent() == Ref::null);
  CHECK(take_pending_references() == small.strong[0]);
}

TEST_CASE("a global root is strong or weak as asked, and its address tells which") {
  SmallHeap& small = SmallHeap::emptied();
  const HandleScope scope;
  Ref* strong = new_global_root(Handle(small.make_node(1)));
  Ref* weak = new_global_root(Handle(small.make_node(2)), Strength::weak);
  collect_garbage();
  CHECK(small.value_of(*strong) == 1);
  CHECK(*weak == Ref::null);
  CHECK((is_global_root(weak, Strength::weak) && !is_global_root(strong, Strength::weak)));
  delete_global_root(strong);
  delete_global_root(weak);
}

TEST_CASE("a class is unloaded with its last instance") {
  SmallHeap& small = SmallHeap::emptied();
  LoaderData& data = LoaderData::create_for_hidden_class(LoaderData::boot());
  small.strong = {small.make(small.define("Hidden", small.object, {}, {}, data))};
  data.set_pinned(false);
  const uint64_t before = LoaderData::unloaded_class_count();
  collect_garbage();
  CHECK(LoaderData::unloaded_class_count() == before);
  small.strong.clear();
  collect_garbage();
  CHECK(LoaderData::unloaded_class_count() == before + 1);
}

TEST_CASE("allocation fails only when the heap is nearly full, and works again once the data is dropped") {
  SmallHeap& small = SmallHeap::emptied();
  small.strong = {Ref::null};
  size_t bytes = 0;
  for (Ref made; (made = small.make(small.node)) != Ref::null; bytes += small.node->instance_size) {
    small.set_left(made, std::exchange(small.strong[0], made));
  }
  CHECK(bytes > 15 * megabyte);
  CHECK(bytes <= 16 * megabyte);
  small.strong.clear();
  CHECK(small.make(small.node) != Ref::null);
}

TEST_CASE("a requested collection gives the pages of dropped data back to the system") {
  SmallHeap& small = SmallHeap::emptied();
  for (int i = 0; i < 10'000; i++) small.strong.push_back(small.make_array(small.bytes, 1000));
  collect_garbage();
  uint8_t* last = Object::at(*std::ranges::max_element(small.strong))->bytes();
  const auto is_resident = [page = last - reinterpret_cast<uintptr_t>(last) % page_size()] {
    unsigned char state = 0;
    REQUIRE(mincore(page, page_size(), &state) == 0);
    return (state & 1) != 0;
  };
  CHECK(is_resident());
  small.strong.clear();
  collect_garbage();
  CHECK_FALSE(is_resident());
}

TEST_CASE("an allocation buffer follows what its thread has used since the last collection") {
  SmallHeap& small = SmallHeap::emptied();
  const auto largest_room_over = [&](int objects) {
    size_t largest = 0;
    for (int i = 0; i < objects; i++) {
      small.make(small.node);
      largest = std::max(largest, small.buffer.end - small.buffer.top);
    }
    return largest + small.node->instance_size;
  };
  CHECK(largest_room_over(10) == 256);
  CHECK(largest_room_over(10'000) == 32 * kilobyte);
  collect_garbage();
  CHECK(largest_room_over(100) <= kilobyte);
}

TEST_CASE("a root source is told when it may leave old objects out, and which those are") {
  SmallHeap& small = SmallHeap::emptied();
  small.collect_young();
  small.strong = {small.make_node(1), Ref::null};
  small.collect_young();
  CHECK_FALSE(small.were_old_roots_wanted);
  CHECK(is_young(small.strong[0]));
  CHECK_FALSE(is_young(small.strong[1]));
  collect_garbage();
  CHECK(small.were_old_roots_wanted);
  CHECK_FALSE(is_young(small.strong[0]));
}

TEST_CASE("a random graph keeps its shape through young and full collections") {
  const auto seed = GENERATE(range(0U, 4U));
  std::mt19937 random(seed);
  SmallHeap& small = SmallHeap::emptied();
  constexpr int32_t none = -1;
  std::vector<int32_t> left_in_model;  // By a node's number.
  std::vector<int32_t> roots_in_model;
  const auto number_of = [&](Ref ref) { return ref == Ref::null ? none : small.value_of(ref); };
  const auto add_node = [&] {
    left_in_model.push_back(none);
    return small.make_node(static_cast<int32_t>(left_in_model.size() - 1));
  };
  for (int i = 0; i < 50; i++) roots_in_model.push_back(number_of(small.strong.emplace_back(add_node())));

  for (int round = 0; round < 12; round++) {
    for (int i = 0; i < 200; i++) {
      const size_t from = random() % 50;
      const size_t to = random() % 50;
      left_in_model[roots_in_model[from]] = roots_in_model[to];
      small.set_left(small.strong[from], small.strong[to]);
      if (random() % 4 == 0) roots_in_model[to] = number_of(small.strong[to] = add_node());
    }
    random() % 4 == 0 ? collect_garbage() : small.collect_young();
    size_t wrong = 0;
    for (size_t root = 0; root < 50; root++) {
      Ref ref = small.strong[root];
      for (int32_t number = roots_in_model[root], depth = 0; depth < 100; depth++) {
        wrong += number_of(ref) != number;
        if (number == none || ref == Ref::null) break;
        number = left_in_model[number];
        ref = small.left_of(ref);
      }
    }
    REQUIRE(wrong == 0);
  }
}

}  // namespace
}  // namespace vm::test
