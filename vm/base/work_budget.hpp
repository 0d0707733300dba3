#pragma once

#include <cstdint>
#include <exception>

namespace vm {

// Bounds the analysis of one method, which hostile code could make take hours or gigabytes.
// A unit is about a nanosecond, or a byte that is allocated. It looks at no clock, so its verdict never changes.
class WorkBudget {
 public:
  struct Spent : std::exception {};

  void spend(uint64_t units) {
    if (units > left_) [[unlikely]] {
      throw Spent();
    }
    left_ -= units;
  }

 private:
  uint64_t left_ = uint64_t{1} << 28;
};

}  // namespace vm
