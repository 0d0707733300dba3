#pragma once

#include <chrono>

namespace vm {

using TimePoint = std::chrono::steady_clock::time_point;

// Where --clock=steps starts. It is not 0, which programs take for "never".
inline constexpr TimePoint first_tick_time{std::chrono::seconds(1000)};

// The time that the program sees, and in which its deadlines are set: the steady clock's, or with --clock=steps one
// that follows the ticks of all threads. Then the caller must be running.
TimePoint program_time();

}  // namespace vm
