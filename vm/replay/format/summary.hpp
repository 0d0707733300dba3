#pragma once

#include <cstdint>

#include "replay/format/event_reader.hpp"

namespace vm::replay {

// What can be said of a run without replaying it.
struct Summary {
  // Reads to the end.
  static Summary of(EventReader& reader);

  uint64_t bytecodes = 0;
  uint64_t threads = 0;
  uint64_t switches = 0;
  uint64_t native_calls = 0;
  Ending ending;
};

}  // namespace vm::replay
