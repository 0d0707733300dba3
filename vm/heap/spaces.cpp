#include "heap/spaces.hpp"

#include <algorithm>
#include <cstring>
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
  first_young_ = eden.begin >> ref_shift;
  young_words_ = (old.begin - eden.begin) >> ref_shift;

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

void Spaces::release_young(size_t kept, size_t survivors_kept) {
  const auto release_beyond = [this](const Space& space, size_t size, size_t capacity) {
    release(align_up(space.begin + size, huge_page_size), align_up(space.begin + capacity, huge_page_size));
  };
  release_beyond(eden, kept, committed_young_);
  for (const Space& space : {survivors, spare}) release_beyond(space, survivors_kept, committed_young_ / 2);
}

void Spaces::release_old(size_t begin, size_t end) {
  release(begin, end);
  const size_t first_card = (begin + card_size - 1) >> card_shift;
  if (first_card < end >> card_shift) {
    discard_memory(covering_.begin() + first_card * sizeof(Ref), covering_.begin() + (end >> card_shift) * sizeof(Ref));
  }
}

void Spaces::release(size_t begin, size_t end) {
  if (begin >= end) return;
  discard_memory(heap_base + begin, heap_base + end);
  discard_memory(card_of(heap_base + begin + card_size - 1), card_of(heap_base + end + card_size - 1));
}

void Spaces::clean_old_cards() { std::memset(card_of(heap_base + old.begin), 0, (old.used() >> card_shift) + 1); }

}  // namespace vm
