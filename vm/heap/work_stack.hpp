#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "heap/scratch_array.hpp"

namespace vm {

// One worker's tasks. No other thread touches it.
template <typename Task>
class WorkStack {
 public:
  bool empty() const { return top_ == bottom_; }
  size_t size() const { return top_ - bottom_; }

  void push(Task task) {
    if (top_ == end_) [[unlikely]] {
      grow();
    }
    *top_++ = task;
  }
  Task pop() { return *--top_; }
  // So that the tasks which were pushed since it had that size are popped in that order.
  void reverse_above(size_t size) { std::reverse(bottom_ + size, top_); }

  // Removes about half of the work. In a depth-first walk each of the lowest tasks may be worth all those above it, so
  // these are dealt singly. The rest are dealt in runs, since neighbours there are often neighbours in the heap.
  std::vector<Task> split() {
    constexpr size_t run = 32;
    constexpr size_t most_dealt = 8192;
    std::vector<Task> given;
    const size_t dealt = std::min(size(), most_dealt);
    Task* kept = bottom_ + dealt;
    for (size_t i = dealt; i-- != 0;) {
      if ((i < 2 * run ? i : i / run) % 2 == 0) {
        given.push_back(bottom_[i]);
      } else {
        *--kept = bottom_[i];
      }
    }
    bottom_ = kept;
    std::ranges::reverse(given);
    return given;
  }

 private:
  [[gnu::noinline]] void grow() {
    ScratchArray<Task> larger(std::max(first_capacity, 2 * size()));
    top_ = std::copy(bottom_, top_, larger.data());
    bottom_ = larger.data();
    end_ = bottom_ + larger.size();
    storage_ = std::move(larger);
  }

  static constexpr size_t first_capacity = 1024;

  ScratchArray<Task> storage_{first_capacity};
  Task* bottom_ = storage_.data();
  Task* top_ = bottom_;
  Task* end_ = bottom_ + first_capacity;
};

}  // namespace vm
