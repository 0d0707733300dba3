#include "runtime/critical_regions.hpp"

#include <algorithm>
#include <thread>

#include "runtime/runtime.hpp"
#include "runtime/scheduler.hpp"

namespace vm {
namespace {

// The region that a collection waits for may never end.
constexpr std::chrono::seconds longest_wait_to_enter{1};

bool is_any_region_open() {
  bool is_open = false;
  Thread::for_each(
      [&](const Thread& thread) { is_open |= thread.critical_depth.load(std::memory_order_acquire) != 0; });
  return is_open;
}

// False if the condition still holds at the deadline.
template <typename Condition>
bool doze_while(Condition condition, std::chrono::steady_clock::time_point deadline) {
  constexpr std::chrono::microseconds longest_nap{2000};
  for (std::chrono::microseconds nap{10}; condition(); nap = std::min(nap + nap / 4, longest_nap)) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    // The other thread needs the turn to leave its region.
    wait_outside_turns([nap] { std::this_thread::sleep_for(nap); });
  }
  return true;
}

}  // namespace

void enter_critical_region(Thread& thread) {
  const std::atomic<int>& waiting_collections = Runtime::get().critical_regions.waiting_collections;
  const uint32_t depth = thread.critical_depth.load(std::memory_order_relaxed);
  if (depth == 0 && waiting_collections.load(std::memory_order_relaxed) != 0) [[unlikely]] {
    doze_while([&] { return waiting_collections != 0; }, std::chrono::steady_clock::now() + longest_wait_to_enter);
  }
  thread.critical_depth.store(depth + 1, std::memory_order_relaxed);
}

void leave_critical_region(Thread& thread) {
  const uint32_t depth = thread.critical_depth.load(std::memory_order_relaxed);
  if (depth != 0) thread.critical_depth.store(depth - 1, std::memory_order_release);
}

bool CriticalRegions::stop_the_world_outside(std::chrono::milliseconds patience, const std::function<void()>& collect) {
  if (Thread::current().critical_depth != 0) return false;
  struct Waiting {
    ~Waiting() { count--; }
    std::atomic<int>& count;
  } const waiting{waiting_collections};
  waiting_collections++;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  bool has_collected = false;
  while (!has_collected && doze_while(is_any_region_open, deadline)) {
    stop_the_world([&] {
      has_collected = !is_any_region_open();
      if (has_collected) collect();
    });
  }
  return has_collected;
}

}  // namespace vm
