#include "runtime/safepoint.hpp"

#include <thread>

#include "runtime/asymmetric_fence.hpp"
#include "runtime/runtime.hpp"

namespace vm {
namespace {

void wait_until_others_are_safe(const Thread& self) {
  for (int attempt = 0;; attempt++) {
    bool all_safe = true;
    Thread::for_each([&](const Thread& thread) { all_safe &= &thread == &self || !thread.is_running(); });
    if (all_safe) return;
    if (attempt < 100) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
  }
}

}  // namespace

void Safepoint::run(Thread& self, const std::function<void()>& operation) {
  if (is_owner(self)) return operation();
  while (!try_to_begin(self)) pass(self);
  set_polls(true);
  AsymmetricFence::order_all_threads();
  wait_until_others_are_safe(self);
  try {
    operation();
  } catch (...) {
    end();
    throw;
  }
  end();
}

void Safepoint::pass(Thread& self) {
  std::unique_lock lock(mutex_);
  if (owner_ == &self) return;
  self.is_running_ = false;
  ended_.wait(lock, [&] { return owner_ == nullptr && !self.is_suspended_; });
  self.is_running_ = true;
  self.note_frames_change();
}

void Safepoint::set_suspended(Thread& thread, bool is_suspended) {
  const std::lock_guard lock(mutex_);
  thread.is_suspended_ = is_suspended;
  ended_.notify_all();
}

bool Safepoint::is_owner(const Thread& self) {
  const std::lock_guard lock(mutex_);
  return owner_ == &self;
}

bool Safepoint::try_to_begin(Thread& self) {
  const std::lock_guard lock(mutex_);
  if (owner_ != nullptr) return false;
  owner_ = &self;
  return true;
}

void Safepoint::set_polls(bool armed) {
  const std::lock_guard lock(list_.mutex);
  list_.is_stopping = armed;
  for (Thread* thread : list_.threads) thread->arm_poll(armed || thread->has_poll_actions_);
}

void Safepoint::end() {
  set_polls(false);
  const std::lock_guard lock(mutex_);
  owner_ = nullptr;
  ended_.notify_all();
}

void Thread::wait_for_safepoint() { Runtime::get().safepoint.pass(*this); }

void stop_the_world(const std::function<void()>& operation) {
  Runtime::get().safepoint.run(Thread::current(), operation);
}

}  // namespace vm
