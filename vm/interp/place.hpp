#pragma once

#include <compare>
#include <cstdint>

namespace vm {

// A bytecode of a method. A `jsr` subroutine is copied for each chain of calls, and `copy` says which; 0 is outside
// any.
struct Place {
  auto operator<=>(const Place&) const = default;

  uint16_t copy = 0;
  uint16_t bci = 0;
};

}  // namespace vm
