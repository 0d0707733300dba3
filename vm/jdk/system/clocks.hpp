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

// When the boot began, by both clocks.
struct StartTime {
  static StartTime now() { return {nano_time(), epoch_milliseconds()}; }

  int64_t uptime_nanoseconds() const { return nano_time() - nanoseconds; }
  int64_t uptime_milliseconds_at(int64_t time) const { return (time - nanoseconds) / nanoseconds_per_millisecond; }

  int64_t nanoseconds;  // As nano_time() counts.
  int64_t milliseconds_of_epoch;
};

}  // namespace vm
