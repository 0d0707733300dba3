#pragma once

#include <cstdint>
#include <deque>

#include "runtime/turns/turn.hpp"

namespace vm {

// The scheduler's policy: which ready thread is next, and for how many ticks. It depends only on the seed and on the
// calls that are made.
class TurnOrder {
 public:
  // Ending a slice costs as much as some 20,000 compiled bytecodes.
  static constexpr uint64_t longest_slice = uint64_t{1} << 21;

  explicit TurnOrder(uint64_t seed);

  bool is_empty() const { return services_.empty() && others_.empty(); }
  // Those that are ready and not favoured.
  const std::deque<Turn*>& others() const { return others_; }
  void add(Turn& turn);
  void remove(const Turn& turn);
  // One is ready.
  Turn& take_next();
  // Short at first, so that narrow races show, and twice as long after each pre-emption.
  uint64_t draw_slice(const Turn& turn);

  // Service threads go before the others until they rest. One that never does, such as a finalizer that spins, uses up
  // their allowance of ticks. They then queue like the others, until all have rested.
  bool is_favoured(const Turn& turn) const;
  bool has_favoured() const { return !services_.empty(); }
  void charge(const Turn& turn, uint64_t ticks);
  // That thread has stopped being ready.
  void note_rest(const Turn& turn);

 private:
  uint64_t draw_below(uint64_t limit);

  const uint64_t seed_;
  uint64_t draws_ = 0;
  std::deque<Turn*> services_;
  std::deque<Turn*> others_;
  uint64_t service_ticks_ = 0;
};

}  // namespace vm
