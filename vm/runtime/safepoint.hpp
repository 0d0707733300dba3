#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

namespace vm {

class Thread;
struct ThreadList;

// Runs `operation` on this thread while every other is stopped. Calls may nest.
void stop_the_world(const std::function<void()>& operation);

// The stopping thread arms every other's poll, then waits until each is safe.
class Safepoint {
 public:
  explicit Safepoint(ThreadList& list) : list_(list) {}

  void run(Thread& self, const std::function<void()>& operation);
  // Lets the current safepoint, if there is one, run to its end. A thread that is suspended waits here too.
  void pass(Thread& self);
  void set_suspended(Thread& thread, bool is_suspended);

 private:
  bool is_owner(const Thread& self);
  bool try_to_begin(Thread& self);
  void set_polls(bool armed);
  void end();

  ThreadList& list_;
  std::mutex mutex_;
  std::condition_variable ended_;
  Thread* owner_ = nullptr;
};

}  // namespace vm
