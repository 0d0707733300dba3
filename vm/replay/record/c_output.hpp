#pragma once

#include <atomic>
#include <cstdio>
#include <mutex>

#include "replay/record/event_log.hpp"

namespace vm::replay {

// Logs what native libraries print through C's stdout and stderr, by putting streams of its own in their place.
class COutput {
 public:
  explicit COutput(EventLog& log) : log_(log) {}

  // Before the first code that is not the JDK's is loaded. By any thread.
  void begin();
  // As the run ends, which is before C would.
  void flush();

 private:
  struct Stream;

  FILE* open_stream(int descriptor);

  EventLog& log_;
  std::once_flag has_begun_;
  std::atomic<bool> is_flushing_ = false;
};

}  // namespace vm::replay
