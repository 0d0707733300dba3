#include "heap/spaces.hpp"

#include <algorithm>
#include <new>

namespace vm {
namespace {

// With some to spare, since copying by whole words or vectors may touch what follows an object.
bool commit_heap(size_t begin, size_t size) {
  return commit_memory(heap_base + begin, heap_base + begin + size + page_size());
}

}  // namespace

Spaces::Spaces(size_t max_heap, size_t max_eden) {
  size_t next = huge_page_size;
  const auto take = [&](size_t size) {
    const Space space{next, next, next + size};
    next = align_up(space.end, huge_page_size);
    return space;
  };
  eden = take(max_eden);
  survivors = take(max_eden / 2);
  spare = take(max_eden / 2);
  old = take(max_heap + 2 * max_eden);

  memory_ = Mapping(card_table_size + next + 2 * huge_page_size, Usage::committed);
  covering_ = Mapping((next >> card_shift) * sizeof(Ref), Usage::sparse);
  const auto start = reinterpret_cast<uintptr_t>(memory_.begin());
  heap_base = memory_.begin() + (align_up(start, huge_page_size) - start) + card_table_size;
  forbid_access(heap_base, huge_page_size);
  prefer_huge_pages(heap_base + eden.begin, heap_base + next);
  if (!commit_memory(card_of(heap_base), card_of(heap_base + next + huge_page_size))) throw std::bad_alloc();
}

bool Spaces::commit_old(size_t size) {
  if (size <= committed_old_) return true;
  size = std::min(align_up(size, huge_page_size), old.end - old.begin);
  if (!commit_heap(old.begin, size)) return false;
  committed_old_ = size;
  return true;
}

bool Spaces::commit_young(size_t size) {
  if (size <= committed_young_) return true;
  if (!commit_heap(eden.begin, size) || !commit_heap(survivors.begin, size / 2) ||
      !commit_heap(spare.begin, size / 2)) {
    return false;
  }
  committed_young_ = size;
  return true;
}

}  // namespace vm
