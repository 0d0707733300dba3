#pragma once

#include <chrono>
#include <cstdint>

namespace vm {

// System.nanoTime
inline int64_t nano_time() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline int64_t epoch_nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

inline constexpr int64_t nanoseconds_per_millisecond = 1'000'000;
inline constexpr int64_t nanoseconds_per_second = 1'000'000'000;

// System.currentTimeMillis
inline int64_t epoch_milliseconds() { return epoch_nanoseconds() / nanoseconds_per_millisecond; }

// Both are set once, as the boot begins.
inline int64_t start_nano_time = 0;
inline int64_t start_epoch_milliseconds = 0;

inline void note_start_time() {
  start_nano_time = nano_time();
  start_epoch_milliseconds = epoch_milliseconds();
}

inline int64_t uptime_nanoseconds() { return nano_time() - start_nano_time; }

inline int64_t uptime_milliseconds_at(int64_t time) { return (time - start_nano_time) / nanoseconds_per_millisecond; }

}  // namespace vm
