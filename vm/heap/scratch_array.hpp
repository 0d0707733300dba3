#pragma once

#include <cstddef>
#include <new>
#include <vector>

#include "base/memory/memory.hpp"
#include "base/memory/memory_reserve.hpp"

namespace vm {

// A zeroed array for one collection. A large one is mapped, because malloc would keep its pages afterwards.
template <typename T>
class ScratchArray {
 public:
  explicit ScratchArray(size_t size) : size_(size) {
    constexpr size_t largest_allocated = 128 * kilobyte;
    if (size * sizeof(T) <= largest_allocated) {
      allocated_.resize(size);
      data_ = allocated_.data();
      return;
    }
    while (mapped_.size() == 0) {
      try {
        mapped_ = Mapping(size * sizeof(T));
      } catch (const std::bad_alloc&) {
        draw_on_reserves();
      }
    }
    prefer_huge_pages(mapped_.begin(), mapped_.end());
    data_ = reinterpret_cast<T*>(mapped_.begin());
  }

  size_t size() const { return size_; }
  T* data() const { return data_; }
  T& operator[](size_t index) const { return data_[index]; }

 private:
  T* data_;
  size_t size_;
  std::vector<T> allocated_;
  Mapping mapped_;
};

}  // namespace vm
