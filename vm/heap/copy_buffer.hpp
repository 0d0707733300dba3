#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstring>

#include "heap/spaces.hpp"

namespace vm {

// A worker's private stretch of a space that it copies into. What it leaves unused goes back to the space if nothing
// follows it, and is otherwise a gap of zeros. So a single worker leaves no gap.
class CopyBuffer {
 public:
  static constexpr size_t none = 0;

  // The most that the gaps come to, when that many workers copy that many bytes.
  static size_t most_waste(size_t bytes, size_t workers) {
    return bytes / (usual_size / largest_gap - 2) + 2 * workers * usual_size;
  }

  // It takes nothing of the space beyond the offset `limit`.
  CopyBuffer(Spaces& spaces, Space& space, size_t limit) : spaces_(spaces), space_(space), limit_(limit) {}
  CopyBuffer(const CopyBuffer&) = delete;
  CopyBuffer& operator=(const CopyBuffer&) = delete;
  ~CopyBuffer() { retire(); }

  // An offset from the heap base, or `none`.
  size_t allocate(size_t size) {
    if (end_ - top_ < size) [[unlikely]] {
      return is_space_full_ ? none : allocate_slowly(size);
    }
    top_ += size;
    return top_ - size;
  }

  void retire() {
    if (top_ != end_ && !give_back()) {
      std::memset(heap_base + top_, 0, end_ - top_);
      if (&space_ == &spaces_.old) spaces_.note_old_object(top_, end_ - top_);
    }
    top_ = end_ = 0;
  }

 private:
  static constexpr size_t usual_size = 32 * kilobyte;
  static constexpr size_t largest_gap = kilobyte;

  bool give_back() {
    size_t expected = end_;
    if (!std::atomic_ref(space_.top).compare_exchange_strong(expected, top_)) return false;
    end_ = top_;
    return true;
  }

  [[gnu::noinline]] size_t allocate_slowly(size_t size) {
    if (top_ != end_) give_back();
    const bool keeps_buffer = end_ - top_ > largest_gap;
    const size_t wanted = keeps_buffer ? size : std::max(size, usual_size);
    const std::atomic_ref shared_top(space_.top);
    size_t start = shared_top.load();
    size_t end = 0;
    do {
      if (limit_ - start < size) {
        is_space_full_ = size <= largest_gap;
        return none;
      }
      end = std::min(start + wanted, limit_);
    } while (!shared_top.compare_exchange_weak(start, end));
    if (!keeps_buffer) {
      retire();
      top_ = start + size;
      end_ = end;
    }
    return start;
  }

  size_t top_ = 0;
  size_t end_ = 0;
  bool is_space_full_ = false;
  Spaces& spaces_;
  Space& space_;
  const size_t limit_;
};

}  // namespace vm
