#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/program_time.hpp"

namespace vm::explore {

// Looks at some hundred bytecodes in a row, to find out whether a thread only waits. All that it reads passes through
// its frame. So if the states of the frame repeat, it will go on like that until another thread writes.
class SpinProbe {
 public:
  enum class Verdict {
    works,
    spins,
    watches_clock,  // It may be waiting for another thread, or for the time to pass.
  };

  // Probes of different numbers end at different places of a loop, which may hold a lock in some.
  explicit SpinProbe(uint64_t number);

  // Before each bytecode of the current thread, until there is a verdict.
  std::optional<Verdict> look(TimePoint now);

 private:
  size_t length_;
  TimePoint start_;
  std::vector<uint64_t> states_;
};

// The least distance at which each value comes again. The size if there is none.
size_t shortest_period(std::span<const uint64_t> values);

}  // namespace vm::explore
