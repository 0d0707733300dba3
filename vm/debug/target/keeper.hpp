#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>

#include "debug/protocol/channel.hpp"
#include "debug/protocol/quest.hpp"
#include "debug/target/sight.hpp"

namespace vm::debugger {

// A thread of its own, which listens to the engine. While the run is stopped it answers questions, and makes
// checkpoints. It ends the process when the engine has gone.
class Keeper {
 public:
  Keeper(Channel channel, const RunClock& clock, std::function<StoppedRun()> view_run);

  // Throws std::runtime_error, with a message for the user.
  void start();

  // These are for the thread that has the turn.
  bool is_interrupted() const { return is_interrupted_.load(std::memory_order_relaxed); }
  // Whether the run is to look at the time soon, since its ticks have grown slow.
  bool is_nudged() const { return nudge_.load(std::memory_order_relaxed) == Nudge::given; }
  void note_look() { nudge_ = Nudge::needless; }
  void tell_progress(Progress progress);  // It then makes any Pause.
  Quest wait_for_quest(const Arrival& arrival, const Sight& sight);
  // For whichever thread ends the run. It returns if the process is to end with the run's own status.
  void wait_for_quit(const Arrival& arrival);

 private:
  enum class Nudge { needless, next, given };
  enum class State { running, stopped, ended, quitting };

  [[noreturn]] void listen();
  std::optional<Message> await_order();
  void obey(const Message& message);
  void answer(const Message& question);
  void answer_progress();
  void quit(int status);
  void freeze();
  void send(const Message& message, int file = -1);
  void announce(const Arrival& arrival, State state);

  Channel channel_;
  const RunClock& clock_;
  const std::function<StoppedRun()> view_run_;
  std::atomic<bool> is_interrupted_ = false;
  std::atomic<Nudge> nudge_ = Nudge::needless;

  std::mutex mutex_;  // Guards the rest, and sending.
  std::condition_variable has_order_;
  State state_ = State::running;
  const Sight* sight_ = nullptr;
  std::optional<Quest> next_quest_;
  std::optional<int> quit_status_;
  std::chrono::milliseconds pause_{};
};

}  // namespace vm::debugger
