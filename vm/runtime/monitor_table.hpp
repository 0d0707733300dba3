#pragma once

#include <boost/intrusive/list.hpp>
#include <mutex>
#include <unordered_map>

#include "heap/roots.hpp"
#include "runtime/thread.hpp"

namespace vm {

using WaiterHook = boost::intrusive::list_member_hook<boost::intrusive::link_mode<boost::intrusive::auto_unlink>>;

// A thread in a queue of a Monitor. The MonitorTable's lock guards it.
struct Waiter {
  void unlink() { in_queue.unlink(); }

  Thread* thread = nullptr;  // Null for a virtual thread that has left its carrier.
  bool was_notified = false;
  WaiterHook in_queue = {};

  // The rest is only for such a virtual thread.
  bool wants_lock = false;  // It has left at a lock,
  bool is_in_wait = false;  // or in Object.wait.
  Ref virtual_thread = Ref::null;
  Ref object = Ref::null;
  WaiterHook in_table = {};
};

template <WaiterHook Waiter::*hook>
using WaiterList = boost::intrusive::list<Waiter, boost::intrusive::member_hook<Waiter, WaiterHook, hook>,
                                          boost::intrusive::constant_time_size<false>>;

// The threads that want an object's lock, and those that wait on the object.
struct Monitor {
  // The monitor bit is set by now. So if this fails, the owner will wake a waiter when it unlocks.
  static bool try_for_lock(Handle object) { return (object->mark().fetch_or(Mark::locked) & Mark::locked) == 0; }

  Ref object = Ref::null;
  WaiterList<&Waiter::in_queue> entering;
  WaiterList<&Waiter::in_queue> entering_unmounted;
  WaiterList<&Waiter::in_queue> waiting;
};

// The side table of monitors, keyed by the object's address. What names only old objects is kept apart, so that a
// young collection costs nothing for the threads that have long been waiting.
class MonitorTable final : public RootSource {
 public:
  // Runs `change` on the object's Monitor, which exists only while it has threads.
  template <typename Change>
  void edit(Handle object, Change change) {
    const std::lock_guard lock(mutex_);
    Monitors& monitors = is_young(object.ref()) ? young_monitors_ : old_monitors_;
    const auto [entry, is_new] = monitors.try_emplace(object.ref());
    Monitor& monitor = entry->second;
    if (is_new) {
      monitor.object = object.ref();
      object->mark().fetch_or(Mark::has_monitor);
    }
    change(monitor);
    if (monitor.entering.empty() && monitor.entering_unmounted.empty() && monitor.waiting.empty()) {
      object->mark().fetch_and(~Mark::has_monitor);
      monitors.erase(entry);
    }
  }

  // Between these two, the waiter's references are roots.
  void add_virtual(Waiter& waiter);
  void remove_virtual(Waiter& waiter);
  Ref take_threads_to_unblock();

  void visit_strong_roots(RootVisitor& visitor) override;
  void after_collection() override;

  Ref first_to_unblock = Ref::null;
  Event has_threads_to_unblock;

 private:
  using Monitors = std::unordered_map<Ref, Monitor>;
  using VirtualWaiters = WaiterList<&Waiter::in_table>;

  void sort_again(Monitors stale);

  std::mutex mutex_;
  Monitors young_monitors_;
  Monitors old_monitors_;
  VirtualWaiters young_waiters_;
  VirtualWaiters old_waiters_;
  bool may_old_have_moved_ = false;
};

}  // namespace vm
