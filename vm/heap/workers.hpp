#pragma once

#include <pthread.h>

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <vector>

namespace vm {

// The threads of a collection: the one that has stopped the world, and helpers. A helper is started when it is first
// called for. No job may count on one, since it may come late, or the system may refuse it.
class Workers {
 public:
  Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  // How many may work at once, with the caller.
  size_t limit() const;
  // Under --gc-stress, work is split as finely as can be, so that small heaps take the parallel paths too.
  static size_t grain(size_t usual, size_t under_stress);

  // Asks one more helper to run the job, which is the same until the next dismiss(). Any worker may call it.
  void call_helper(const std::function<void()>& job);
  // Waits for the helpers that have begun the job. No other will.
  void dismiss();

  // Begins the indexes in order, with a worker for each `least_share` of them.
  void for_each_index(size_t count, size_t least_share, const std::function<void(size_t)>& visit);

  size_t started();

 private:
  void start_helper();
  void serve();

  const size_t default_limit_;
  std::mutex mutex_;
  std::condition_variable called_;
  std::condition_variable finished_;
  std::vector<pthread_t> threads_;
  const std::function<void()>* job_ = nullptr;
  size_t calls_ = 0;  // That no helper has answered yet.
  size_t running_ = 0;
  bool was_refused_ = false;  // By the system, since the last dismiss().
  bool is_ending_ = false;
};

}  // namespace vm
