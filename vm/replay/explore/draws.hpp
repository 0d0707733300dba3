#pragma once

#include <cstdint>

#include "base/random_sequence.hpp"

namespace vm::explore {

// The random numbers of one seed.
class Draws {
 public:
  explicit Draws(uint64_t seed) : seed_(seed) {}

  uint64_t next() { return random_at(seed_, count_++); }
  uint64_t below(uint64_t limit) { return next() % limit; }
  bool one_in(uint64_t count) { return below(count) == 0; }

 private:
  uint64_t seed_;
  uint64_t count_ = 0;
};

}  // namespace vm::explore
