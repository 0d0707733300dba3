#pragma once

#include <compare>
#include <cstdint>

namespace vm {

// An instruction of a method. A `jsr` subroutine is copied for each chain of calls, and `copy` says which.
// Copy 0 is the method itself.
struct Place {
  auto operator<=>(const Place&) const = default;

  uint16_t copy = 0;
  uint16_t bci = 0;
};

}  // namespace vm
