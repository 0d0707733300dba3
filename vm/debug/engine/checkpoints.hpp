#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "debug/engine/runner.hpp"

namespace vm::debugger {

// The frozen followers from which others are forked. Any thread may use it.
class Checkpoints {
 public:
  static constexpr size_t most = 256;
  // True of all positions up to some point.
  using Test = std::function<bool(const Position&)>;

  // The zygote forks followers that begin at the first tick. `memory` is in bytes.
  Checkpoints(Channel zygote, size_t memory) : zygote_(std::move(zygote)), memory_(memory) {}

  void give_recording(const OpenFile& file) const;
  // The latest that passes the test, and the first that fails it.
  std::optional<Position> latest(const Test& is_early_enough) const;
  std::optional<Position> next(const Test& is_early_enough) const;
  // A follower at that latest one, or else at the first tick. Throws RunnerIsLost.
  std::unique_ptr<Runner> branch(const Test& is_early_enough);

  // False once a follower has refused to be frozen, as one does under an emulator.
  bool are_possible() const { return are_possible_; }
  // Freezes it, and puts a copy in its place. Throws RunnerIsLost.
  void lay(std::unique_ptr<Runner>& follower);
  // The time of a replay from one to the next, before they are thinned.
  std::chrono::milliseconds spacing() const;
  // Those near this tick are the last to be thinned out.
  void focus_on(uint64_t tick) { focus_ = tick; }

 private:
  struct Checkpoint {
    std::unique_ptr<Runner> frozen;
    pid_t process;
    uint64_t serial;
    size_t memory = 0;  // Its share, when that was last measured.
  };
  using Table = std::map<uint64_t, Checkpoint>;  // By tick.

  Table::const_iterator first_failing(const Test& is_early_enough) const;
  void thin();
  size_t measure(bool all);
  size_t drop_least_useful();

  const Channel zygote_;
  const size_t memory_;
  std::atomic<bool> are_possible_ = true;
  std::atomic<uint64_t> focus_ = 0;
  std::atomic<std::chrono::milliseconds> time_to_lay_{};  // The latest one.
  mutable std::mutex mutex_;                              // Guards the rest, and the channels.
  Table all_;
  uint64_t last_serial_ = 0;
};

}  // namespace vm::debugger
