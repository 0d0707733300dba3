#pragma once

#include <cstdint>
#include <functional>
#include <unordered_map>
#include <utility>

#include "replay/play/script.hpp"
#include "runtime/turns/turn_keeper.hpp"

namespace vm::replay {

// Hands the turn on as the recording says. No thread waits for another, or for a time: it waits for its next turn.
class ReplayedTurns final : public TurnKeeper {
 public:
  // `play_thread` is the body of a thread that native code attached.
  ReplayedTurns(Script& script, std::function<void()> play_thread)
      : script_(script), play_thread_(std::move(play_thread)) {}

  void add(Thread& thread, bool is_started_by_java) override;
  void attach(Turn& turn) override;
  void remove(Turn& turn, const std::function<void()>& destroy) override;
  void end_slice(Turn& turn) override { switch_from(turn); }
  void yield(Turn& turn) override;
  void yield_to_services(Turn& turn) override { yield(turn); }
  void wait(Turn& turn, const void* cause, Deadline deadline, WaitFor reason) override;
  void end_all() override { has_ended_ = true; }

  void number_thread(Thread& thread);
  // Returns once the thread has the turn again.
  TurnEvent switch_from(Turn& turn);

 private:
  void pass_on();
  TurnEvent await(Turn& turn);
  TurnEvent begin_turn();

  Script& script_;
  const std::function<void()> play_thread_;
  std::unordered_map<uint64_t, Turn*> turns_;
  uint64_t threads_ = 0;
  bool has_ended_ = false;
};

}  // namespace vm::replay
