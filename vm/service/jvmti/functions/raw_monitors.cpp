// JVMTI: raw monitors. Any thread may use them, attached or not, and a thread stays safe or running as it was.
#include "service/jvmti/functions/raw_monitors.hpp"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <thread>
#include <unordered_set>

#include "jdk/entry.hpp"
#include "service/jvmti/call.hpp"
#include "service/jvmti/table.hpp"

namespace vm::jvmti {
namespace {

struct RawMonitor {
  std::thread::id owner;
  uint32_t depth = 0;
  uint32_t entering = 0;
  std::condition_variable released;
};

struct RawWaiter {
  const RawMonitor* monitor;
  const Thread* thread;  // Null if it is not attached.
  bool is_notified = false;
  bool is_interrupted = false;
  std::condition_variable woken = {};
};

// One mutex serves them all, since it is held only to pass one on.
struct RawMonitors {
  std::mutex mutex;
  std::unordered_set<RawMonitor*> all;
  std::list<RawWaiter*> waiters;
};

RawMonitors& raw_monitors() {
  static auto* const all = new RawMonitors();
  return *all;
}

using RawLock = std::unique_lock<std::mutex>;

RawMonitor& checked_raw_monitor(jrawMonitorID id) {
  auto* monitor = reinterpret_cast<RawMonitor*>(id);
  require(raw_monitors().all.contains(monitor), JVMTI_ERROR_INVALID_MONITOR);
  return *monitor;
}

RawMonitor& owned_raw_monitor(jrawMonitorID id) {
  RawMonitor& monitor = checked_raw_monitor(id);
  require(monitor.owner == std::this_thread::get_id(), JVMTI_ERROR_NOT_MONITOR_OWNER);
  return monitor;
}

// A thread that is running is in a callback of the collector's.
Thread* own_thread_if_safe() {
  Thread* thread = Thread::current_or_null();
  return thread != nullptr && !thread->is_running() ? thread : nullptr;
}

// A thread that is suspended must not take the monitor, which the one that will resume it may need.
void take_raw_monitor(RawLock& lock, RawMonitor& monitor, uint32_t depth) {
  monitor.entering++;
  for (;;) {
    monitor.released.wait(lock, [&] { return monitor.depth == 0; });
    const Thread* thread = own_thread_if_safe();
    if (thread == nullptr || !thread->is_suspended()) break;
    monitor.released.notify_one();
    lock.unlock();
    in_vm([] {});
    lock.lock();
  }
  monitor.entering--;
  monitor.owner = std::this_thread::get_id();
  monitor.depth = depth;
}

void release_raw_monitor(RawMonitor& monitor) {
  monitor.owner = {};
  monitor.depth = 0;
  monitor.released.notify_one();
}

void create_raw_monitor(std::string_view /*name*/, jrawMonitorID& id) {
  const RawLock lock(raw_monitors().mutex);
  id = reinterpret_cast<jrawMonitorID>(*raw_monitors().all.insert(new RawMonitor()).first);
}

void destroy_raw_monitor(jrawMonitorID id) {
  const RawLock lock(raw_monitors().mutex);
  RawMonitor& monitor = checked_raw_monitor(id);
  const bool is_awaited =
      monitor.entering != 0 || std::ranges::count(raw_monitors().waiters, &monitor, &RawWaiter::monitor) != 0;
  require(!is_awaited && (monitor.depth == 0 || monitor.owner == std::this_thread::get_id()),
          JVMTI_ERROR_NOT_MONITOR_OWNER);
  raw_monitors().all.erase(&monitor);
  delete &monitor;
}

void enter_raw_monitor(jrawMonitorID id) {
  RawLock lock(raw_monitors().mutex);
  RawMonitor& monitor = checked_raw_monitor(id);
  monitor.owner == std::this_thread::get_id() ? static_cast<void>(monitor.depth++) : take_raw_monitor(lock, monitor, 1);
}

void exit_raw_monitor(jrawMonitorID id) {
  const RawLock lock(raw_monitors().mutex);
  RawMonitor& monitor = owned_raw_monitor(id);
  if (--monitor.depth == 0) release_raw_monitor(monitor);
}

// The flag is in the heap, so the thread must be running to read it. It may be suspended on the way.
bool take_interrupt_unlocked(RawLock& lock) {
  const Thread* thread = own_thread_if_safe();
  if (thread == nullptr) return false;
  lock.unlock();
  const bool was_interrupted = in_vm([&] { return thread->take_interrupt(); });
  lock.lock();
  return was_interrupted;
}

void wait_on_raw_monitor(jrawMonitorID id, jlong milliseconds) {
  RawLock lock(raw_monitors().mutex);
  RawMonitor& monitor = owned_raw_monitor(id);
  const uint32_t depth = monitor.depth;
  constexpr jlong a_century = 100LL * 365 * 24 * 3600 * 1000;
  const auto deadline = std::chrono::steady_clock::now() +
                        std::chrono::milliseconds(milliseconds > 0 ? std::min(milliseconds, a_century) : a_century);
  RawWaiter self{&monitor, Thread::current_or_null()};
  const auto place = raw_monitors().waiters.insert(raw_monitors().waiters.end(), &self);
  release_raw_monitor(monitor);
  bool was_interrupted = take_interrupt_unlocked(lock);
  const auto is_woken = [&] { return self.is_notified || std::exchange(self.is_interrupted, false); };
  while (!was_interrupted && self.woken.wait_until(lock, deadline, is_woken) && !self.is_notified)
    was_interrupted = take_interrupt_unlocked(lock);
  raw_monitors().waiters.erase(place);
  take_raw_monitor(lock, monitor, depth);
  require(!was_interrupted, JVMTI_ERROR_INTERRUPT);
}

template <bool wakes_all>
void notify_raw_monitor(jrawMonitorID id) {
  const RawLock lock(raw_monitors().mutex);
  const RawMonitor& monitor = owned_raw_monitor(id);
  for (RawWaiter* waiter : raw_monitors().waiters) {
    if (waiter->monitor != &monitor || std::exchange(waiter->is_notified, true)) continue;
    waiter->woken.notify_one();
    if (!wakes_all) return;
  }
}

}  // namespace

void interrupt_raw_wait(const Thread& thread) {
  const RawLock lock(raw_monitors().mutex);
  for (RawWaiter* waiter : raw_monitors().waiters) {
    if (waiter->thread != &thread) continue;
    waiter->is_interrupted = true;
    waiter->woken.notify_one();
  }
}

void add_raw_monitor_functions(FunctionTable& table) {
  table.CreateRawMonitor = entry<create_raw_monitor, on_load_or_live>;
  table.DestroyRawMonitor = entry<destroy_raw_monitor, on_load_or_live>;
  table.RawMonitorEnter = entry<enter_raw_monitor, at_any_time>;
  table.RawMonitorExit = entry<exit_raw_monitor, at_any_time>;
  table.RawMonitorWait = entry<wait_on_raw_monitor, at_any_time>;
  table.RawMonitorNotify = entry<notify_raw_monitor<false>, at_any_time>;
  table.RawMonitorNotifyAll = entry<notify_raw_monitor<true>, at_any_time>;
}

}  // namespace vm::jvmti
