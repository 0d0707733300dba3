// A run only goes forward. So followers scan windows of it, each earlier and longer than the last.
#include "debug/engine/backward_search.hpp"

#include <algorithm>

namespace vm::debugger {
namespace {

constexpr uint64_t first_window = 1 << 13;
constexpr uint64_t long_window = 1 << 25;

// Where hits are too many to look at each, the later half comes first.
std::optional<Finding> scan_window(Past& past, Quest& quest, Moment begin, Moment end,
                                   std::unique_ptr<Runner> follower = {}) {
  if (begin >= end) return {};
  past.reach({begin}, follower);
  quest.limit = end;
  Arrival arrival = past.finish(*follower, quest);
  if (std::optional<Finding>& found = arrival.finding; found && found->write && found->write->earlier)
    found->moment = last_bytecode_of(past, *found->write->earlier, begin);
  if (arrival.cause != Arrival::Cause::gives_up) return arrival.finding;
  const Moment stopped = arrival.position.moment;
  const Moment middle{stopped.tick + (end.tick - stopped.tick) / 2};
  if (std::optional<Finding> found = scan_window(past, quest, middle, end, std::move(follower))) return found;
  if (std::optional<Finding> found = scan_window(past, quest, stopped, middle)) return found;
  return arrival.finding;
}

// The watch whose object is the youngest.
const Trap* youngest_watch(const Quest& quest) {
  const Trap* youngest = nullptr;
  uint64_t birth = 0;
  for (const Trap& trap : quest.traps) {
    if (!trap.watched || !trap.watched->is_in_heap() || trap.watched->birth < birth) continue;
    youngest = &trap;
    birth = trap.watched->birth;
  }
  return youngest;
}

}  // namespace

std::optional<Finding> last_before(Past& past, Quest quest, Moment end, uint64_t floor) {
  quest.is_scan = quest.includes_start = true;
  end = std::min(end, past.frontier.moment);
  const Trap* youngest = youngest_watch(quest);
  const uint64_t object = youngest != nullptr && youngest->watched ? youngest->watched->birth : 0;
  for (uint64_t window = first_window; end > Moment{floor}; window *= window < long_window ? 16 : 2) {
    uint64_t begin = end.tick - std::min(window, end.tick - floor);
    const Position checkpoint =
        past.checkpoints.latest([&](const Position& each) { return each.moment.tick <= begin; }).value_or(Position());
    if (checkpoint.moment.tick + window >= begin) begin = std::max(checkpoint.moment.tick, floor);
    if (youngest != nullptr && checkpoint.allocated <= object) floor = std::max(floor, past.birth_of(object).tick + 1);
    begin = std::max(begin, floor);
    if (std::optional<Finding> found = scan_window(past, quest, {begin}, end)) return found;
    end = {begin};
  }
  const std::optional<Moment> allocation = youngest != nullptr ? allocation_of(past, object) : std::nullopt;
  if (!allocation) return {};
  return Finding{*allocation, {youngest->number}, Write{WriteKind::allocated}};
}

// The class may have been loaded and initialised between that bytecode's start and the birth.
std::optional<Moment> allocation_of(Past& past, uint64_t object) {
  const Birth birth = past.birth_of(object);
  if (birth.frame.offset == 0) return {};
  return last_bytecode_of(past, birth.frame, {birth.tick + 1});
}

Moment last_bytecode_of(Past& past, FrameAddress frame, Moment end) {
  return last_before(past, {.goal = FrameGoal{frame}}, end).value_or(Finding{{1}}).moment;
}

}  // namespace vm::debugger
