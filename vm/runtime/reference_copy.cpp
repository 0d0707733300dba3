#include "runtime/reference_copy.hpp"

#include <cstdint>

#include "base/memory/memory_order.hpp"

namespace vm {
namespace {

// On x86 a vector access keeps each aligned word whole. `volatile` keeps the compiler from calling memmove after all.
using Word = volatile uint32_t;
using Words [[gnu::vector_size(16), gnu::aligned(4)]] = uint32_t;
constexpr size_t vector_words = sizeof(Words) / sizeof(Word);
constexpr size_t burst = 4 * vector_words;

// Reads all before it writes any, so the ranges may overlap.
template <size_t words>
void move_vectors(Word* target, const Word* source) {
  const Words first = *reinterpret_cast<const volatile Words*>(source);
  if constexpr (words > vector_words) move_vectors<words - vector_words>(target + vector_words, source + vector_words);
  *reinterpret_cast<volatile Words*>(target) = first;
}

}  // namespace

void move_references(void* target, const void* source, size_t bytes) {
  // Every store of a reference releases: see interp/protocol/card_marks.cpp.
  std::atomic_thread_fence(std::memory_order_release);
  if constexpr (is_weakly_ordered) return copy_whole_values(target, source, bytes);
  auto* to = static_cast<Word*>(target);
  const auto* from = static_cast<const Word*>(source);
  size_t left = bytes / sizeof(Word);
  if (to <= from || to >= from + left) {
    for (; left >= burst; left -= burst, to += burst, from += burst) move_vectors<burst>(to, from);
    for (; left >= vector_words; left -= vector_words, to += vector_words, from += vector_words) {
      move_vectors<vector_words>(to, from);
    }
    for (size_t i = 0; i < left; i++) to[i] = from[i];
    return;
  }
  for (; left >= burst; left -= burst) move_vectors<burst>(to + left - burst, from + left - burst);
  for (; left >= vector_words; left -= vector_words) {
    move_vectors<vector_words>(to + left - vector_words, from + left - vector_words);
  }
  for (; left > 0; left--) to[left - 1] = from[left - 1];
}

}  // namespace vm
