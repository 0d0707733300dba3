#include "heap/spaces.hpp"

namespace vm {

Spaces::Spaces(size_t max_heap, size_t max_eden) {
  constexpr size_t huge_page = 2 * megabyte;
  size_t next = huge_page;
  const auto take = [&](size_t size) {
    const Space space{next, next, next + size};
    next = align_up(space.end, huge_page);
    return space;
  };
  eden = take(max_eden);
  survivors = take(max_eden / 2);
  spare = take(max_eden / 2);
  old = take(max_heap + 2 * max_eden);

  memory_ = Mapping(card_table_size + next + huge_page);
  covering_ = Mapping((next >> card_shift) * sizeof(Ref));
  const auto start = reinterpret_cast<uintptr_t>(memory_.begin());
  heap_base = memory_.begin() + (align_up(start, huge_page) - start) + card_table_size;
  forbid_access(heap_base, huge_page);
  prefer_huge_pages(heap_base + eden.begin, heap_base + next);
}

}  // namespace vm
