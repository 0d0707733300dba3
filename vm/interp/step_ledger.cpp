#include "interp/step_ledger.hpp"

#include <chrono>
#include <thread>

#include "object/klass.hpp"
#include "runtime/safepoint.hpp"
#include "runtime/service_threads.hpp"

namespace vm {

void StepLock::wait() {
  constexpr int yields = 20;
  constexpr int longest_nap = 2000;
  for (int nap = -yields; !try_lock(); nap = std::min(nap + 1, longest_nap)) {
    if (nap < 0) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::chrono::microseconds(nap));
    }
  }
}

StepLedger::StepLedger() : scope([](const Method& method) { return !method.holder()->is_from_jdk(); }) {}

void StepLedger::settle_all(std::unique_lock<StepLock>& lock) {
  lock.unlock();
  stop_the_world([this] {
    const std::lock_guard stopped(mutex);
    for (StepAccount* account : accounts) account->settle();
  });
  lock.lock();
}

StepAccount::StepAccount(StepLedger& ledger, Thread& thread)
    : ledger_(ledger),
      budget_(thread.trace_budget),
      is_service_(is_service_thread()),
      is_gated_(ledger.opens_gate != nullptr) {
  const std::lock_guard lock(ledger_.mutex);
  ledger_.accounts.push_back(this);
}

StepAccount::~StepAccount() {
  const std::lock_guard lock(ledger_.mutex);
  settle();
  std::erase(ledger_.accounts, this);
}

uint64_t StepAccount::change_gate(Gate gate) {
  const std::lock_guard lock(ledger_.mutex);
  settle();
  gate_ = gate;
  if (!is_counting()) stop_counting();
  return steps;
}

}  // namespace vm
