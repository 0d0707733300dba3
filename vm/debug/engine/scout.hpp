#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "debug/engine/checkpoints.hpp"

namespace vm::debugger {

// A thread whose follower trails the leader, and lays checkpoints. The leader itself cannot be copied, since it has
// the program's files and sockets. It runs until the process ends.
class Scout {
 public:
  explicit Scout(Checkpoints& checkpoints) : checkpoints_(checkpoints) {}

  void start();
  // The recording reaches that tick. If the leader `rests` there, the user may well go back next.
  void follow_to(uint64_t tick, bool rests);
  // How long the leader should wait for it, so that any step that the leader has passed is quick to reach.
  std::chrono::milliseconds wanted_pause();

 private:
  void trail_until_lost();
  void trail();
  bool has_checkpoint_near(uint64_t tick) const;

  Checkpoints& checkpoints_;
  std::mutex mutex_;
  std::condition_variable has_news_;
  uint64_t goal_ = 0;
  bool leader_rests_ = false;
  std::deque<uint64_t> goals_ahead_;  // One for each report of the leader that it has yet to reach.
  bool has_ended_ = false;
};

}  // namespace vm::debugger
