#include "heap/workers.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>

#include "base/memory/memory_reserve.hpp"
#include "base/os/native_thread.hpp"
#include "base/os/process_limits.hpp"
#include "base/settings/settings.hpp"

namespace vm {
namespace {

size_t workers_for_machine() {
  // Beyond a few, each adds less, since they wait for memory.
  constexpr size_t fully_used = 8;
  const size_t processors = Settings::get().machine.processors();
  const size_t useful = processors <= fully_used ? processors : (processors + fully_used) / 2;
  // The C library reserves address space for each thread that allocates.
  return std::clamp<size_t>(address_space_limit() / (2 * gigabyte), 1, useful);
}

}  // namespace

Workers::Workers() : default_limit_(workers_for_machine()) {}

Workers::~Workers() {
  {
    const std::lock_guard lock(mutex_);
    is_ending_ = true;
  }
  called_.notify_all();
  for (const pthread_t thread : threads_) pthread_join(thread, nullptr);
}

size_t Workers::limit() const {
  // Each copy of the process would have to start the helpers again.
  if (options().may_be_forked()) return 1;
  return options().gc_threads != 0 ? options().gc_threads : default_limit_;
}

size_t Workers::grain(size_t usual, size_t under_stress) { return options().gc_stress != 0 ? under_stress : usual; }

void Workers::call_helper(const std::function<void()>& job) {
  {
    const std::lock_guard lock(mutex_);
    job_ = &job;
    if (++calls_ + running_ > threads_.size() && !was_refused_) start_helper();
  }
  called_.notify_one();
}

void Workers::dismiss() {
  std::unique_lock lock(mutex_);
  calls_ = 0;
  was_refused_ = false;
  finished_.wait(lock, [this] { return running_ == 0; });
}

void Workers::for_each_index(size_t count, size_t least_share, const std::function<void(size_t)>& visit) {
  std::atomic<size_t> next = 0;
  const std::function<void()> job = [&] {
    for (size_t index; (index = next++) < count;) visit(index);
  };
  const size_t wanted = std::min(limit(), count / least_share);
  for (size_t called = 1; called < wanted; called++) call_helper(job);
  job();
  dismiss();
}

size_t Workers::started() {
  const std::lock_guard lock(mutex_);
  return threads_.size();
}

// A helper inherits the mask. It takes only the signals of its own faults, since it is no Java thread.
void Workers::start_helper() {
  constexpr size_t stack_size = 256 * kilobyte;
  sigset_t blocked;
  sigset_t own;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) sigdelset(&blocked, fault);
  pthread_sigmask(SIG_BLOCK, &blocked, &own);
  const auto body = [](void* self) -> void* {
    static_cast<Workers*>(self)->serve();
    return nullptr;
  };
  pthread_t thread{};
  was_refused_ = start_native_thread(stack_size, body, this, &thread) != 0;
  pthread_sigmask(SIG_SETMASK, &own, nullptr);
  if (!was_refused_) threads_.push_back(thread);
}

void Workers::serve() {
  pthread_setname_np(pthread_self(), "Collector");
  const UnfailingAllocation unfailing("during a collection");
  std::unique_lock lock(mutex_);
  for (;;) {
    called_.wait(lock, [this] { return calls_ != 0 || is_ending_; });
    if (is_ending_) return;
    calls_--;
    running_++;
    const std::function<void()>& job = *job_;
    lock.unlock();
    job();
    lock.lock();
    if (--running_ == 0) finished_.notify_one();
  }
}

}  // namespace vm
