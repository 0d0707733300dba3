#include "runtime/monitor_table.hpp"

#include <utility>

namespace vm {

void MonitorTable::add_virtual(Waiter& waiter) {
  const std::lock_guard lock(mutex_);
  young_waiters_.push_back(waiter);
}

void MonitorTable::remove_virtual(Waiter& waiter) {
  const std::lock_guard lock(mutex_);
  waiter.in_table.unlink();
}

Ref MonitorTable::take_threads_to_unblock() {
  const std::lock_guard lock(mutex_);
  return std::exchange(first_to_unblock, Ref::null);
}

void MonitorTable::visit_strong_roots(RootVisitor& visitor) {
  visitor.visit(first_to_unblock);
  const auto visit = [&](Monitors& monitors, VirtualWaiters& waiters) {
    for (auto& [key, monitor] : monitors) visitor.visit(monitor.object);
    for (Waiter& waiter : waiters) {
      visitor.visit(waiter.virtual_thread);
      visitor.visit(waiter.object);
    }
  };
  visit(young_monitors_, young_waiters_);
  if (!visitor.wants_old()) return;
  visit(old_monitors_, old_waiters_);
  may_old_have_moved_ = true;
}

void MonitorTable::after_collection() {
  if (std::exchange(may_old_have_moved_, false)) sort_again(std::exchange(old_monitors_, {}));
  sort_again(std::exchange(young_monitors_, {}));
  young_waiters_.remove_and_dispose_if(
      [](const Waiter& waiter) { return !is_young(waiter.virtual_thread) && !is_young(waiter.object); },
      [this](Waiter* waiter) { old_waiters_.push_back(*waiter); });
}

void MonitorTable::sort_again(Monitors stale) {
  while (!stale.empty()) {
    auto node = stale.extract(stale.begin());
    node.key() = node.mapped().object;
    (is_young(node.key()) ? young_monitors_ : old_monitors_).insert(std::move(node));
  }
}

}  // namespace vm
