#pragma once

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>

#include "base/settings/options.hpp"
#include "runtime/scheduler.hpp"
#include "runtime/turns/native_watch.hpp"
#include "runtime/turns/turn.hpp"
#include "runtime/turns/turn_guide.hpp"
#include "runtime/turns/turn_keeper.hpp"
#include "runtime/turns/turn_order.hpp"

namespace vm {

// The turn, and the threads that wait for it.
//
// Its holder hands it on at points that its ticks fix. What happens in real time is left to one more thread, the
// *watcher*: it ends real deadlines, takes the turn from a thread that has blocked in native code, and tells the holder
// of a thread that has come back from there.
class Turns final : public TurnKeeper {
 public:
  // Throws std::runtime_error if the watcher cannot be started.
  explicit Turns(const ScheduleOptions& wishes);
  Turns(const Turns&) = delete;
  Turns& operator=(const Turns&) = delete;
  // Only a VM that fails to start is destroyed.
  ~Turns() override;

  void add(Thread& thread, bool is_started_by_java) override;
  void attach(Turn& turn) override;
  void make_service(Turn& turn) override;
  void remove(Turn& turn, const std::function<void()>& destroy) override;

  void end_slice(Turn& turn) override;
  void yield(Turn& turn) override;
  void yield_to_services(Turn& turn) override;
  void wait(Turn& turn, const void* cause, Deadline deadline, WaitFor reason) override;
  void wake(const void* cause) override;
  void note_waits_for_lock(Turn& turn) override;
  void end_all() override;

  void lend(Turn& turn) override;
  void reclaim(Turn& turn) override;
  void step_outside(Turn& turn, Turn::State state) override;
  void stop_waiting_for_output() override { native_watch_.stop_waiting_for_output(); }

  TimePoint time() override;
  void pass_time(std::chrono::nanoseconds duration) override;

  // In guided_turns.cpp. All are for the thread that has the turn.
  void follow(TurnGuide& guide);
  // Asks the guide again how long the slice is.
  void renew_slice();
  // Between two bytecodes. If the guide wants another thread to run, the slice ends before the next, and this is true.
  bool offer_switch(Turn& turn);
  // In a copy of the process, whose threads have new ids.
  void renumber_tasks(const std::function<pid_t(pid_t)>& new_id);

 private:
  using Lock = std::unique_lock<std::mutex>;
  static constexpr TimePoint no_time = TimePoint::max();
  static constexpr std::chrono::microseconds shortest_look_interval{20};
  static constexpr std::chrono::microseconds longest_look_interval{2000};

  // These need the lock.
  void count_ticks(Turn& turn);
  void plan_slice(Turn& turn);
  void contest_slice(Turn& turn);
  void make_ready(Turn& turn);
  void end_wait(Turn& turn);
  bool end_due_waits();
  Turn& take_next();
  void give(Turn& turn);
  void pass_on();
  void send_outside(Turn::State state);
  // These release it.
  void switch_from(Turn& turn, Lock& lock);
  void await(Turn& turn, Lock& lock);
  void come_back(Turn& turn);

  // In guided_turns.cpp. All need the lock.
  Rivals rivals() const;
  bool find_successor(Turn& turn, TurnGuide::Occasion occasion);
  void ask_guide(Turn& turn, TurnGuide::Occasion occasion, Lock& lock);  // It may release the lock.
  Turn& take_guided();
  void skip_to_timer_of(const Turn& turn);

  // In watcher.cpp. All need the lock.
  void watch();
  TimePoint next_duty() const;
  void tell_watcher();
  void hurry_watcher();
  bool is_turn_wanted() const { return !order_.is_empty() || (follows_ticks_ && !timers_.empty()); }
  bool is_stalled() const { return holder_ == nullptr && timers_.empty() && outsiders_ == 0 && !has_ended_; }
  void look_at_holder(Lock& lock);
  void alert_holder(Lock& lock);
  void choose_inspector();

  const bool follows_ticks_;

  // Odd and never the same while the holder is in native code, and otherwise 0. Whoever clears it has the turn.
  std::atomic<uint64_t> lease_ = 0;
  uint64_t leases_ = 0;
  std::atomic<uint64_t> stay_ = 0;
  std::atomic<bool> is_stay_in_jdk_ = false;
  NativeWatch native_watch_;

  std::mutex mutex_;  // Guards the rest. The list of threads is locked before it.
  TurnOrder order_;
  TurnGuide* guide_ = nullptr;
  Turn* successor_ = nullptr;  // The guide has chosen it already.
  Turn* holder_ = nullptr;
  const Turn* last_holder_ = nullptr;
  Waiters waiters_;
  Timers timers_;
  TimePoint time_ = first_tick_time;
  uint64_t threads_ = 0;
  int contenders_ = 0;  // Threads that wait for a lock.
  int outsiders_ = 0;
  bool has_ended_ = false;
  // A launcher's main thread detaches, and at once attaches again to end the VM. This has the turn for it in between.
  Turn detached_main_{nullptr};

  pthread_t watcher_{};
  std::condition_variable has_duty_;
  TimePoint watcher_wakes_at_ = no_time;
  TimePoint next_look_;
  std::chrono::nanoseconds look_interval_ = longest_look_interval;
  TimePoint next_inspection_ = no_time;
  bool has_news_for_holder_ = false;
};

}  // namespace vm
