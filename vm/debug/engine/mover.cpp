#include "debug/engine/mover.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "debug/bad_command.hpp"
#include "debug/engine/backward_search.hpp"
#include "debug/protocol/orders_json.hpp"

namespace vm::debugger {
namespace {

bool is_unborn(const std::optional<Location>& watched, const Position& position) {
  return watched && watched->is_in_heap() && watched->birth >= position.allocated;
}

}  // namespace

Stop Engine::Mover::start() {
  const Arrival arrival = timeline_.begin();
  if (std::optional<Stop> stop = stop_for_uncaught(arrival, {}, true)) return *std::move(stop);
  return arrival.cause == Arrival::Cause::uncaught ? go_forward({.step = engine_.run_options.trace.stop_at}, false)
                                                   : stop_for(arrival);
}

bool Engine::Mover::sees_library() {
  return engine_.sees_library || (!timeline_.position().is_in_scope && !timeline_.is_at_end());
}

FrameGoal Engine::Mover::goal_for(const Move& move) {
  using enum Move::Stride;
  const bool is_on_top = move.stride == into || move.stride == steps;
  const FrameId id = move.frame.thread == 0 || move.stride == steps
                         ? FrameId{timeline_.position().thread, move.frame.depth}
                         : move.frame;
  const uint32_t wanted = move.stride == out && move.is_backward ? UINT16_MAX : 1;
  const std::vector<FrameView> frames = engine_.ask(AskBacktrace{id.thread, is_on_top ? 0 : id.depth, wanted}).frames;
  if (frames.empty()) throw BadCommand("this thread has no such frame.");
  const bool sees_all = engine_.sees_library || !frames.front().is_in_scope;
  FrameGoal goal{.frame = frames.front().address,
                 .depth = is_on_top             ? FrameGoal::Depth::any
                          : move.stride == over ? FrameGoal::Depth::same_or_less
                                                : FrameGoal::Depth::less,
                 .filter = sees_all ? FrameGoal::Filter::not_hidden : FrameGoal::Filter::in_scope,
                 .is_by_line = move.is_by_line && move.stride != out};
  if (wanted == 1) return goal;
  // Between the frame and a caller that is visible, the library may have called others.
  const auto caller = std::find_if(frames.begin() + 1, frames.end(),
                                   [&](const FrameView& each) { return sees_all || each.is_in_scope; });
  if (caller != frames.end()) goal.frame.offset = caller->address.offset + 1;
  return goal;
}

std::vector<Trap> Engine::Mover::traps(bool is_backward) {
  std::vector<Trap> all;
  for (const auto& [number, each] : engine_.breakpoints.all()) {
    if (!each.is_enabled || (is_backward && is_unborn(each.watched, timeline_.position()))) continue;
    all.push_back({number, each.checked.place, each.watched, each.condition, is_backward ? 0 : each.ignores});
  }
  return all;
}

Quest Engine::Mover::quest_for(const Move& move) {
  const Position here = timeline_.position();
  Quest quest{.traps = traps(move.is_backward),
              .includes_start = move.includes_start,
              .catches_in_library = engine_.sees_library};
  if (move.stride == Move::Stride::run) return quest;
  if (move.stride != Move::Stride::steps || (sees_library() && move.count == 1)) {
    quest.goal = goal_for(move);
  } else if (sees_library()) {
    quest.limit = {here.moment.tick + move.count};
  } else {
    quest.step = here.steps + (here.is_step() ? 1 : 0) + move.count;
  }
  return quest;
}

Stop Engine::Mover::move(const Move& move) {
  if (move.is_backward) return go_backward(move);
  if (timeline_.is_at_end()) throw BadCommand(run_has_ended);
  return go_forward(quest_for(move), move.stride == Move::Stride::run);
}

// A watch begins when its object does.
Arrival Engine::Mover::advance_to_next_birth(Quest& quest) {
  Quest leg = quest;
  leg.traps = traps(false);
  if (quest.traps.empty()) leg.traps.clear();
  std::erase_if(leg.traps, [&](const Trap& trap) {
    if (!trap.watched || !is_unborn(trap.watched, timeline_.position())) return false;
    leg.limit = std::min(leg.limit, {past_.birth_of(trap.watched->birth).tick + 1});
    return true;
  });
  leg.heeds_uncaught = engine_.stops_at_uncaught;
  Arrival arrival = timeline_.advance(leg);
  for (const auto& [number, count] : arrival.ignored) {
    engine_.breakpoints.at(number).hits += count;
    engine_.breakpoints.at(number).ignores -= count;
  }
  quest.goal = arrival.goal;
  quest.includes_start = false;
  return arrival;
}

Stop Engine::Mover::go_forward(Quest quest, bool is_run) {
  for (const Moment start = timeline_.position().moment;;) {
    const Moment leg_start = timeline_.position().moment;
    Arrival arrival = advance_to_next_birth(quest);
    if (arrival.finding && arrival.finding->write) return_to_earlier_write(*arrival.finding->write, leg_start);
    if (std::optional<Stop> stop = stop_for_uncaught(arrival, start, is_run)) return *std::move(stop);
    const bool is_on_the_way = arrival.cause == Arrival::Cause::limit || arrival.cause == Arrival::Cause::uncaught;
    if (!is_on_the_way || arrival.finding || arrival.position.moment >= quest.limit) return stop_for(arrival);
  }
}

// Such a write is noticed late.
void Engine::Mover::return_to_earlier_write(Write& write, Moment start) {
  if (!write.earlier) return;
  past_.undisturbed([&] {
    timeline_.go_to({last_bytecode_of(past_, *write.earlier, start)});
    write.writer = timeline_.runner().ask(AskStop()).where;
    timeline_.advance({.goal = FrameGoal{*write.earlier}});
  });
}

// That it is uncaught shows only later, once the thread's handler has printed it. A move that began at the throw or
// after it is not sent back there, but for the first `continue`.
std::optional<Stop> Engine::Mover::stop_for_uncaught(const Arrival& arrival, Moment start, bool is_run) {
  if (arrival.cause != Arrival::Cause::uncaught) return {};
  has_first_thread_died_ |= arrival.is_first_thread_dying;
  if (!engine_.stops_at_uncaught) return {};
  const Moment thrown = past_.undisturbed([&] { return past_.first_throw_of(arrival.uncaught_birth); });
  if (thrown <= start && (!is_run || thrown == start || shown_exceptions_.contains(arrival.uncaught_birth))) return {};
  shown_exceptions_.insert(arrival.uncaught_birth);
  past_.undisturbed([&] { return timeline_.go_to({thrown}); });
  return stop_here(Stop::Cause::uncaught);
}

Stop Engine::Mover::count_back(uint64_t count) {
  const Position here = timeline_.position();
  const bool counts_ticks = sees_library();
  const uint64_t taken =
      counts_ticks ? here.moment.tick - (here.moment.phase == Moment::Phase::bytecode ? 1 : 0) : here.steps;
  if (count > taken) {
    throw BadCommand(format("only {} {} have run, so there is no going back {}.", taken,
                            counts_ticks ? "bytecodes" : "steps", count));
  }
  return go_to(counts_ticks ? Destination{{taken + 1 - count}} : Destination::of_step(taken + 1 - count));
}

Stop Engine::Mover::go_backward(const Move& move) {
  const bool has_frames = !timeline_.is_at_end();
  if (move.stride == Move::Stride::steps && (!sees_library() || move.count > 1 || !has_frames))
    return count_back(move.count);
  if (move.stride != Move::Stride::run && !has_frames) return count_back(1);
  Quest quest = quest_for(move);
  if (move.stride == Move::Stride::steps) quest.traps.clear();
  const Position here = timeline_.position();
  for (Moment end = here.moment; quest.goal || !quest.traps.empty();) {
    std::optional<Finding> found = last_before(past_, quest, end);
    if (!found) break;
    if (found->write && found->write->kind == WriteKind::frame_begins) {
      found->moment = found->write->writer.position.moment;
      const auto is_found = [&](const Trap& trap) { return trap.number == found->traps.front(); };
      if (found->moment >= end && std::erase_if(quest.traps, is_found) != 0) continue;
    }
    end = found->moment;
    const bool can_be_ignored = found->complaint.empty() && (!found->write || found->write->kind == WriteKind::written);
    const size_t ignored = std::erase_if(found->traps, [&](uint32_t number) {
      Breakpoint& hit = engine_.breakpoints.at(number);
      if (hit.ignores == 0 || !can_be_ignored) return false;
      hit.ignores--;
      hit.hits++;
      return true;
    });
    if (ignored != 0 && found->traps.empty()) continue;
    timeline_.go_to({found->moment});
    return stop_for(*found, true);
  }
  timeline_.go_to(here.steps != 0 || here.is_step() ? Destination::of_step(1) : Destination{{1}});
  return stop_here(Stop::Cause::beginning);
}

Stop Engine::Mover::stop_here(Stop::Cause cause) {
  Stop stop;
  stop.cause = cause;
  stop.where.position = timeline_.position();
  past_.checkpoints.focus_on(stop.where.position.moment.tick);
  if (const std::optional<RunEnd>& end = timeline_.end(); end && timeline_.is_at_end()) {
    stop.cause = Stop::Cause::end;
    stop.end = *end;
  } else {
    StopView view = timeline_.runner().ask(AskStop());
    stop.where = std::move(view.where);
    stop.exception = std::move(view.exception);
  }
  stop.program_output = timeline_.take_program_output();
  return stop;
}

Stop Engine::Mover::stop_for(const Arrival& arrival) {
  if (arrival.finding) return stop_for(*arrival.finding, false);
  return stop_here(arrival.cause == Arrival::Cause::interrupted ? Stop::Cause::interrupted : Stop::Cause::arrived);
}

Stop Engine::Mover::stop_for(const Finding& finding, bool is_backward) {
  Stop stop = stop_here(finding.traps.empty() ? Stop::Cause::arrived : Stop::Cause::breakpoint);
  stop.breakpoints = finding.traps;
  stop.complaint = finding.complaint;
  const WriteKind kind = finding.write ? finding.write->kind : WriteKind::written;
  if (const std::optional<Write>& write = finding.write) {
    const auto text_of = [&](PortableValue value) { return timeline_.runner().ask(AskText{value}); };
    stop.write = {kind, text_of(write->old_value), text_of(write->new_value), is_backward ? stop.where : write->writer};
  }
  for (const uint32_t number : finding.traps) {
    Breakpoint& hit = engine_.breakpoints.at(number);
    hit.hits += kind == WriteKind::written ? 1 : 0;
    hit.checked.is_pending = false;
    if (hit.is_temporary || kind == WriteKind::frame_ends) engine_.breakpoints.remove(number);
  }
  return stop;
}

}  // namespace vm::debugger
