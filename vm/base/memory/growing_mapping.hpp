#pragma once

#include <cstddef>
#include <cstdint>

namespace vm {

// Zeroed memory that grows in place, for a table that could become huge and seldom does. Where a limit on the process
// would count the unused part, that part is only a range of addresses which nothing else is likely to ask for.
// With no limit, all of it is there from the start.
class GrowingMapping {
 public:
  explicit GrowingMapping(size_t capacity);  // Throws std::bad_alloc.
  GrowingMapping(const GrowingMapping&) = delete;
  GrowingMapping& operator=(const GrowingMapping&) = delete;
  ~GrowingMapping();

  uint8_t* begin() const { return begin_; }
  uint8_t* end() const { return begin_ + size_; }
  size_t capacity() const { return capacity_; }
  bool is_at_capacity() const { return size_ == capacity_; }
  // Moves end(). False if it is at its capacity, or the system refuses.
  bool grow();

 private:
  uint8_t* begin_ = nullptr;
  size_t size_ = 0;
  size_t capacity_;
};

}  // namespace vm
