#include "jdk/system/clocks.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "base/random_sequence.hpp"
#include "base/settings/options.hpp"
#include "jdk/binding/jni_invoker.hpp"
#include "jdk/class_library.hpp"
#include "jdk/entry.hpp"
#include "runtime/frames.hpp"
#include "runtime/recording.hpp"
#include "runtime/scheduler.hpp"

namespace vm {
namespace {

// 2025-01-01T00:00:00Z
constexpr std::chrono::seconds epoch_of_first_tick{1'735'689'600};

int64_t nanoseconds_of(auto time) { return std::chrono::nanoseconds(time.time_since_epoch()).count(); }

// A loop that watches the clock has few bytecodes, so it would take far longer than the time that it waits for.
TimePoint read_step_clock() {
  constexpr std::chrono::nanoseconds cost_of_reading{100};
  if (Thread::current_or_null() == nullptr) return program_time();
  const RunningScope running;
  pass_time(cost_of_reading);
  return program_time();
}

// The library's generators read the clock only to seed themselves. SecureRandom is not among these.
bool is_called_by_generator() {
  constexpr std::array<std::string_view, 4> generators{"java/util/Random", "java/util/SplittableRandom",
                                                       "java/util/concurrent/ThreadLocalRandom",
                                                       "jdk/internal/util/random/RandomSupport"};
  FrameIterator frame;
  frame.next();
  if (frame.done()) return false;
  const Klass* caller = frame->method->holder();
  return caller->is_from_jdk() && std::ranges::count(generators, caller->name().view()) != 0;
}

template <int64_t (*read_clock)()>
int64_t time_or_seed() {
  if (!options().deterministic || options().schedule.has_drawn_seed || !is_called_by_generator()) return read_clock();
  return static_cast<int64_t>(random_at(options().schedule.seed, ClassLibrary::get().seeds_drawn++));
}

// The timeout is the last argument, in milliseconds, and the result is 0 if it has run out.
Slot invoke_timed_poll(Slot* slots, Method* method) {
  const bool is_long = method->descriptor().view().find("J)") != std::string_view::npos;
  const Slot argument = slots[method->argument_slots() - (is_long ? 2 : 1)];
  const int64_t timeout = is_long ? from_slot<int64_t>(argument) : from_slot<int32_t>(argument);
  const Deadline deadline = deadline_after(timeout, std::chrono::milliseconds(1));
  const Slot result = invoke_jni(slots, method);
  if (from_slot<int32_t>(result) == 0 && deadline) pass_time(std::max(*deadline - program_time(), {}));
  return result;
}

}  // namespace

int64_t nano_time() {
  return nanoseconds_of(options().schedule.time_follows_ticks ? read_step_clock() : std::chrono::steady_clock::now());
}

int64_t epoch_nanoseconds() {
  if (!options().schedule.time_follows_ticks) return nanoseconds_of(std::chrono::system_clock::now());
  return (read_step_clock() - first_tick_time + epoch_of_first_tick).count();
}

int64_t system_nano_time() { return recorded_result(time_or_seed<nano_time>); }

int64_t system_current_time_millis() { return recorded_result(time_or_seed<epoch_milliseconds>); }

void count_timeouts_of_polls(const Method& method, NativeInvoker& invoker) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> polls{
      {{"sun/nio/ch/Net", "poll"}, {"sun/nio/ch/EPoll", "wait"}, {"sun/nio/ch/PollSelectorImpl", "poll"}}};
  if (std::ranges::count(polls, std::pair(method.holder()->name().view(), method.name().view())) != 0) {
    invoker = invoke_timed_poll;
  }
}

StartTime StartTime::now(bool time_follows_ticks) {
  if (time_follows_ticks) {
    return {nanoseconds_of(first_tick_time), std::chrono::milliseconds(epoch_of_first_tick).count()};
  }
  return {nanoseconds_of(std::chrono::steady_clock::now()),
          nanoseconds_of(std::chrono::system_clock::now()) / nanoseconds_per_millisecond};
}

}  // namespace vm
