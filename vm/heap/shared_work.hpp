#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

#include "heap/work_stack.hpp"
#include "heap/workers.hpp"

namespace vm {

// Spreads one trace of the heap over workers. Each has a private stack, and between two *spells* of tasks it looks
// whether another could be working. If so, it leaves a *parcel* of its tasks here. So a short trace has no helper, and
// a worker that finds itself alone, as on a long list, needs no atomic instruction.
//
// A Tracer has:
//   WorkStack<Task> stack;
//   bool run(size_t effort, bool is_alone);  // Does about that many tasks. False if it has run out.
//   bool has_common_work();                  // Whether a tracer with no tasks would find some by itself.
template <typename Task>
class SharedWork {
 public:
  // `help` makes a tracer, and passes it to join().
  SharedWork(Workers& workers, bool may_share, std::function<void()> help)
      : workers_(workers), may_share_(may_share), help_(std::move(help)) {}

  // For the thread that has stopped the world. All tasks are done when it returns, and the helpers have left.
  template <typename Tracer>
  void lead(Tracer& tracer) {
    const size_t first_spell = may_share_ ? Workers::grain(16 * 1024, 1) : SIZE_MAX;
    if (!tracer.run(first_spell, true)) return;
    limit_ = workers_.limit();
    engaged_ = 1;
    present_ = 1;
    do {
      work(tracer);
    } while (take_parcel(tracer.stack, true));
    workers_.dismiss();
  }

  template <typename Tracer>
  void join(Tracer& tracer) {
    for (bool has_worked = false; take_parcel(tracer.stack, has_worked); has_worked = true) work(tracer);
  }

 private:
  template <typename Tracer>
  void work(Tracer& tracer) {
    constexpr size_t worthwhile_parcel = 8;
    const size_t spell = Workers::grain(512, 4);
    const size_t longest_pause = Workers::grain(64, 2);
    // The few tasks beside a list are seldom worth waking a worker for, so small parcels are left ever more rarely.
    size_t pause = 1;
    size_t spells = 0;
    do {
      if (spells++ % pause != 0 || engaged_.load(std::memory_order_relaxed) >= limit_) continue;
      if (tracer.has_common_work()) {
        leave_parcel({});
      } else if (tracer.stack.size() > 1) {
        pause = tracer.stack.size() < worthwhile_parcel ? std::min(2 * pause, longest_pause) : 1;
        leave_parcel(tracer.stack.split());
      }
    } while (tracer.run(spell, engaged_.load(std::memory_order_acquire) == 1));
  }

  void leave_parcel(std::vector<Task> parcel) {
    std::unique_lock lock(mutex_);
    parcels_.push_back(std::move(parcel));
    const bool needs_helper = ++engaged_ > present_ && present_ < limit_;
    if (needs_helper) present_++;
    lock.unlock();
    needs_helper ? workers_.call_helper(help_) : changed_.notify_one();
  }

  // Waits for one. False if the trace is over.
  bool take_parcel(WorkStack<Task>& stack, bool has_worked) {
    std::unique_lock lock(mutex_);
    if (has_worked && --engaged_ == 0) changed_.notify_all();
    changed_.wait(lock, [this] { return !parcels_.empty() || engaged_ == 0; });
    if (parcels_.empty()) return false;
    const std::vector<Task> parcel = std::move(parcels_.back());
    parcels_.pop_back();
    lock.unlock();
    for (const Task task : parcel) stack.push(task);
    return true;
  }

  Workers& workers_;
  const bool may_share_;
  const std::function<void()> help_;
  size_t limit_ = 1;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::vector<Task>> parcels_;
  size_t present_ = 0;               // The workers that have been called, with the leader.
  std::atomic<size_t> engaged_ = 0;  // The workers that have tasks, plus the parcels.
};

}  // namespace vm
