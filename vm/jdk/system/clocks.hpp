#pragma once

#include <cstdint>

#include "object/method.hpp"

// The program's clocks: the system's, or those of --clock=steps.
namespace vm {

int64_t nano_time();
int64_t epoch_nanoseconds();

inline constexpr int64_t nanoseconds_per_millisecond = 1'000'000;
inline constexpr int64_t nanoseconds_per_second = 1'000'000'000;

inline int64_t epoch_milliseconds() { return epoch_nanoseconds() / nanoseconds_per_millisecond; }

// The builtins of System. In a deterministic run, a random generator that seeds itself from them draws from --seed.
int64_t system_nano_time();
int64_t system_current_time_millis();

// For native_bound, with --clock=steps. The library times sockets and selectors by nanoTime, so a poll that has timed
// out must have moved that on.
void count_timeouts_of_polls(const Method& method, NativeInvoker& invoker);

// When the boot began, by both clocks.
struct StartTime {
  static StartTime now(bool time_follows_ticks);

  int64_t uptime_nanoseconds() const { return nano_time() - nanoseconds; }
  int64_t uptime_milliseconds_at(int64_t time) const { return (time - nanoseconds) / nanoseconds_per_millisecond; }

  int64_t nanoseconds;  // As nano_time() counts.
  int64_t milliseconds_of_epoch;
};

}  // namespace vm
