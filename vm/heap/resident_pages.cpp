#include "heap/resident_pages.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace vm {

size_t ResidentPages::note_old_top() {
  return std::exchange(untouched_old_, std::max(untouched_old_, spaces_.old.top));
}

void ResidentPages::touch_old_ahead(size_t size, Workers& workers) {
  const size_t begin = align_up(untouched_old_, huge_page_size);
  const size_t end = spaces_.old.top + size;
  if (workers.limit() == 1 || end < begin + huge_page_size) return;
  const size_t count = (end - begin) / huge_page_size;
  workers.for_each_index(count, 1, [&](size_t index) {
    volatile uint8_t* const page = heap_base + begin + index * huge_page_size;
    for (size_t offset = 0; offset < huge_page_size; offset += page_size()) page[offset] = 0;
  });
  untouched_old_ = begin + count * huge_page_size;
}

void ResidentPages::release_old_beyond(size_t size) {
  const size_t kept = align_up(spaces_.old.begin + size, huge_page_size);
  if (kept < untouched_old_) spaces_.release_old(kept, align_up(std::exchange(untouched_old_, kept), huge_page_size));
}

void ResidentPages::release_young_beyond(size_t eden_size, size_t survivors_size) {
  spaces_.release_young(eden_size, std::max(survivors_size, spaces_.survivors.used()));
  touched_eden_ = std::min(touched_eden_, eden_size);
}

void ResidentPages::note_eden_size(size_t size) {
  if (size <= touched_eden_ / 3 * 2) release_young_beyond(size, size / 2);
  note_wider_eden(size);
}

}  // namespace vm
