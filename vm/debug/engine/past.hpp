#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "debug/engine/checkpoints.hpp"
#include "debug/engine/destination.hpp"

namespace vm::debugger {

// The part of the run that has been recorded, and the means to get followers to any point of it. Each function that
// runs one may throw RunnerIsLost and Interrupted.
class Past {
 public:
  // A follower runs this many ticks in about the time that it takes to fork one.
  static constexpr uint64_t near = 1 << 18;

  Past(Channel zygote, size_t checkpoint_memory) : checkpoints(std::move(zygote), checkpoint_memory) {}

  // Brings `follower`, which may be null or beyond it, to that destination. It lays checkpoints on the way, ever more
  // closely.
  void reach(const Destination& destination, std::unique_ptr<Runner>& follower);
  // As far as the frontier at most. An interruption is one of the ways to arrive.
  Arrival run(Runner& follower, Quest quest) const;
  // The same, but that throws.
  Arrival finish(Runner& follower, const Quest& quest) const;
  Birth birth_of(uint64_t object);
  // Where that exception was first thrown.
  Moment first_throw_of(uint64_t exception);

  // Keeps an interrupt waiting, for work without which a stop would be lost.
  template <typename Work>
  auto undisturbed(Work work) {
    const std::unique_ptr<bool, void (*)(bool*)> restore(&heeds_interrupts_, [](bool* flag) { *flag = true; });
    heeds_interrupts_ = false;
    return work();
  }
  bool must_stop() const { return heeds_interrupts_ && is_interrupted; }

  Checkpoints checkpoints;
  Position frontier;  // The latest that a follower may reach. Only the engine's thread uses it.
  std::atomic<bool> is_interrupted = false;

 private:
  Quest next_leg(const Destination& destination, const Position& from) const;

  bool heeds_interrupts_ = true;
  std::map<uint64_t, Birth> births_;
};

}  // namespace vm::debugger
