#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>

// What the graph and the code's tables both say of a virtual object.
namespace vm::opto {

// What one that has come through a phi stands for, on the path that was taken.
enum class ObjectOrigin : int32_t { not_made, null, real };

// The elided locks on it, by their positions among all the locks of a compiled frame, oldest first.
class HeldLocks {
 public:
  static constexpr size_t most = 16;

  void add(size_t position, bool is_of_method) {
    held_ |= 1U << position;
    of_methods_ |= (is_of_method ? 1U : 0U) << position;
  }
  bool has(size_t position) const { return position < most && (held_ >> position & 1) != 0; }
  bool is_of_method(size_t position) const { return (of_methods_ >> position & 1) != 0; }
  auto operator<=>(const HeldLocks&) const = default;

 private:
  uint16_t held_ = 0;
  uint16_t of_methods_ = 0;
};

}  // namespace vm::opto
