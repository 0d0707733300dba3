#pragma once

#include <cmath>
#include <cstdint>

namespace vm {

// Java's % for floating numbers, which truncates as C's fmod does. That works a bit at a time, so whole numbers, which
// are all that most scripts use, go through an integer division.
template <typename Number>
Number floating_remainder(Number dividend, Number divisor) {
  constexpr Number limit = 0x1p62;
  if (std::fabs(dividend) < limit && std::fabs(divisor) < limit) {
    const auto whole_dividend = static_cast<int64_t>(dividend);
    const auto whole_divisor = static_cast<int64_t>(divisor);
    if (static_cast<Number>(whole_dividend) == dividend && static_cast<Number>(whole_divisor) == divisor &&
        whole_divisor != 0)
      return std::copysign(static_cast<Number>(whole_dividend % whole_divisor), dividend);
  }
  return std::fmod(dividend, divisor);
}

}  // namespace vm
