#include "runtime/turns/native_watch.hpp"

#include <utility>

namespace vm {

bool NativeWatch::has_blocked(const NativeStay& stay) {
  const std::chrono::nanoseconds processor_time = processor_time_of_thread(stay.task);
  const TimePoint now = std::chrono::steady_clock::now();
  if (std::exchange(stay_, stay.number) != stay.number) {
    first_processor_time_ = processor_time;
    last_progress_ = now;
  }
  if (std::exchange(last_processor_time_, processor_time) != processor_time) last_progress_ = now;
  if (!stay.is_jdks && has_computed_long()) return true;

  const ThreadActivity activity = activity_of_thread(stay.task);
  if (now - last_progress_ < patience_with(activity, stay.is_jdks)) return false;
  // The order is lost by now, so later writes need not hold anyone up.
  if (activity == ThreadActivity::printing) stop_waiting_for_output();
  return true;
}

std::chrono::nanoseconds NativeWatch::patience_with(ThreadActivity activity, bool is_jdks) const {
  using namespace std::chrono_literals;
  switch (activity) {
    case ThreadActivity::working: return std::chrono::nanoseconds::max();
    case ThreadActivity::waiting: break;
    // The owner may be the compiler's thread, which is waiting for a processor.
    case ThreadActivity::locking: return is_jdks ? 2s : 50ms;
    case ThreadActivity::printing: return waits_for_output_ ? 5s : 0s;
    case ThreadActivity::unobserved: return 50ms;
  }
  return {};
}

}  // namespace vm
