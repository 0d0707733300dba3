#include <algorithm>
#include <catch2/catch.hpp>
#include <vector>

#include "heap/small_heap.hpp"

namespace vm::test {
namespace {

// Adds a root to a soft reference to 16 KB.
void add_soft_entry(SmallHeap& small, int64_t last_use) {
  small.strong.push_back(small.make(small.soft_reference));
  const Ref referent = small.make_array(small.bytes, 16 * kilobyte);
  REQUIRE(referent != Ref::null);
  Object::at(small.strong.back())->store_ref(known::reference_referent, referent);
  Object::at(small.strong.back())->field<int64_t>(known::soft_reference_timestamp) = last_use;
}

bool is_held(Ref reference) { return Object::at(reference)->field<Ref>(known::reference_referent) != Ref::null; }

TEST_CASE("soft references stay while there is room, and then the least recently used go", "[workers]") {
  SmallHeap& small = SmallHeap::emptied(GENERATE(1, 8));
  const auto last_use_of = [](int64_t entry) { return entry * 37 % 701; };
  for (int i = 0; i < 400; i++) add_soft_entry(small, last_use_of(i));
  collect_garbage();
  CHECK(std::ranges::all_of(small.strong, is_held));

  for (int i = 400; i < 701; i++) add_soft_entry(small, last_use_of(i));
  collect_garbage();
  std::vector<bool> held_by_last_use(701);
  for (int i = 0; i < 701; i++) held_by_last_use[last_use_of(i)] = is_held(small.strong[i]);
  CHECK(std::is_sorted(held_by_last_use.begin(), held_by_last_use.end()));
  const auto held = std::ranges::count_if(small.strong, is_held);
  CHECK((held > 550 && held < 650));
}

TEST_CASE("a cache of soft references that grows for ever loses a part at a time") {
  SmallHeap& small = SmallHeap::emptied();
  ptrdiff_t least_held = PTRDIFF_MAX;
  for (int i = 0; i < 4000; i++) {
    const uint64_t collections = small.collections;
    add_soft_entry(small, i);
    if (i > 1000 && small.collections != collections) {
      least_held = std::min(least_held, std::ranges::count_if(small.strong, is_held));
    }
  }
  CHECK((least_held > 500 && least_held < 1000));
}

TEST_CASE("soft references make as much room as an allocation needs") {
  SmallHeap& small = SmallHeap::emptied();
  for (int i = 0; i < 500; i++) add_soft_entry(small, i);
  CHECK(small.make_array(small.bytes, 10 * megabyte) != Ref::null);
  CHECK_FALSE(is_held(small.strong.front()));
  CHECK(is_held(small.strong.back()));
  CHECK(small.make_array(small.bytes, 15 * megabyte + 512 * kilobyte) != Ref::null);
  CHECK(std::ranges::none_of(small.strong, is_held));
}

}  // namespace
}  // namespace vm::test
