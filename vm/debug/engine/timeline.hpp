#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "debug/engine/past.hpp"
#include "debug/engine/scout.hpp"

namespace vm::debugger {

class Zygote;

// The user's place in the run. At the frontier that is the leader's, and before it a follower's.
class Timeline {
 public:
  Timeline(Channel leader, Zygote& zygote, size_t checkpoint_memory);

  // The leader has set out by itself.
  Arrival begin();
  // From here, and beyond the frontier if need be.
  Arrival advance(Quest quest);
  // The same, but without what lies between.
  Arrival go_to(const Destination& destination);

  Runner& runner() { return follower_ ? *follower_ : leader_; }
  const Position& position() { return runner().position(); }
  // Nothing unless the leader has ended.
  const std::optional<RunEnd>& end() const { return end_; }
  bool is_at_end() const { return end_ && !follower_; }
  std::vector<std::pair<int, uint8_t>> take_program_output() { return std::exchange(program_output_, {}); }

  // After RunnerIsLost. Returns what the follower said. If it was the user's, the place is the frontier now.
  std::string recover();
  [[noreturn]] void quit(int status);

  Past past;

 private:
  Arrival lead();
  std::optional<Arrival> await_leader();
  Arrival advance_follower(Quest& quest);
  void hand_over_if_level();

  Zygote& zygote_;
  Runner leader_;
  Scout scout_{past.checkpoints};
  std::unique_ptr<Runner> follower_;
  bool is_leader_adrift_ = false;  // It is blocked beyond the frontier, and will stop at its next bytecode.
  std::optional<RunEnd> end_;
  std::vector<std::pair<int, uint8_t>> program_output_;
};

}  // namespace vm::debugger
