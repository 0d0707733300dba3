#include "runtime/turns/turn_order.hpp"

#include <algorithm>

#include "base/random_sequence.hpp"
#include "runtime/step_clock.hpp"

namespace vm {
namespace {

constexpr uint64_t first_slice = uint64_t{1} << 12;
constexpr uint64_t service_allowance = 200'000'000;
// The next thread is one of this many that have been ready longest. So the first is soon taken, however many there are.
constexpr size_t candidates = 4;

}  // namespace

// The library's generators draw from the seed's own sequence.
TurnOrder::TurnOrder(uint64_t seed) : seed_(random_at(~seed, 0)) {}

void TurnOrder::add(Turn& turn) { (is_favoured(turn) ? services_ : others_).push_back(&turn); }

void TurnOrder::remove(const Turn& turn) {
  std::erase(services_, &turn);
  std::erase(others_, &turn);
}

Turn& TurnOrder::take_next() {
  std::deque<Turn*>& queue = services_.empty() ? others_ : services_;
  const size_t choices = services_.empty() ? std::min(queue.size(), candidates) : 1;
  const auto chosen = queue.begin() + static_cast<ptrdiff_t>(choices > 1 ? draw_below(choices) : 0);
  Turn& next = **chosen;
  queue.erase(chosen);
  return next;
}

uint64_t TurnOrder::draw_slice(const Turn& turn) {
  if (is_favoured(turn)) return longest_slice;
  const uint64_t limit = std::min(first_slice << std::min(turn.preemptions, 32U), longest_slice);
  const uint64_t least = std::max<uint64_t>(limit - first_slice, 2 * StepClock::margin) / 2;
  return least + draw_below(limit - least);
}

bool TurnOrder::is_favoured(const Turn& turn) const { return turn.is_service && service_ticks_ < service_allowance; }

void TurnOrder::charge(const Turn& turn, uint64_t ticks) {
  if (turn.is_service) service_ticks_ += ticks;
}

void TurnOrder::note_rest(const Turn& turn) {
  if (turn.is_service && services_.empty() && std::ranges::none_of(others_, &Turn::is_service)) service_ticks_ = 0;
}

uint64_t TurnOrder::draw_below(uint64_t limit) { return random_at(seed_, draws_++) % limit; }

}  // namespace vm
