#include "debug/target/pursuit.hpp"

#include <algorithm>
#include <utility>

#include "debug/bad_command.hpp"
#include "debug/places/place_matching.hpp"
#include "interp/translation.hpp"

namespace vm::debugger {
namespace {

// A scan that has had this many hits or single steps gives up. That is about the price of starting another.
constexpr uint64_t most_effort = 30000;

}  // namespace

Pursuit::Pursuit(Quest quest, const Means& means) : quest_(std::move(quest)), means_(means) {
  means_.wiring.lay(quest_.traps);
  if (quest_.goal) tracker_.emplace(*quest_.goal, quest_.is_scan, means_.tripwires);
  wants_throws_ = quest_.thrown_birth != never;
  for (const Trap& trap : quest_.traps) {
    LiveTrap& live = traps_.emplace_back();
    live.trap = trap;
    if (!trap.condition.empty()) live.condition.emplace(trap.condition);
    if (trap.watched) {
      live.watcher.emplace(*trap.watched,
                           trap.watched->is_in_heap() ? means_.wiring.cell_of(trap.watched->birth) : nullptr,
                           means_.wiring.notepad_of(trap), means_.clock,
                           [this, &live](SeenWrite write) { see_write(live, std::move(write)); });
    }
    wants_throws_ |=
        live.watcher ? live.watcher->wants_throws() && !quest_.is_scan : trap.place.kind == Place::Kind::exception;
  }
}

bool Pursuit::ends_with(Arrival::Cause cause) {
  if (!cause_) cause_ = cause;
  return true;
}

// Going forward the first hit counts, and in a scan the last.
void Pursuit::keep(Hit hit) {
  effort_++;
  if (quest_.is_scan || !hit_) hit_ = std::move(hit);
  if (!quest_.is_scan) ends_with(Arrival::Cause::found);
}

// A condition that cannot be evaluated stops the run.
bool Pursuit::is_hit(LiveTrap& live, const Scene& scene, Finding& finding, const std::function<void()>& on_miss) {
  try {
    if (live.condition && !live.condition->is_true(scene)) {
      if (on_miss) on_miss();
      return false;
    }
  } catch (const BadCommand& error) {
    finding.complaint = error.what();
  }
  if (finding.complaint.empty() && arrival_.ignored[live.trap.number] < live.trap.ignores) {
    arrival_.ignored[live.trap.number]++;
    return false;
  }
  finding.traps.push_back(live.trap.number);
  return true;
}

void Pursuit::note_missed_write(const LiveTrap& live, const Scene& scene, const SeenWrite& write) const {
  if (!write.is_own_store) return;
  means_.wiring.note_miss(live.trap, *write.method, write.bci, [&](const CellFinder& cell_of) {
    return live.condition && live.watcher
               ? sieve_for_watch(*live.condition, scene, cell_of, live.watcher->sample_of(write))
               : Sieve();
  });
}

void Pursuit::note_missed_breakpoint(const LiveTrap& live, const Scene& scene, uint32_t bci) const {
  means_.wiring.note_miss(live.trap, *scene.frame.method, bci, [&](const CellFinder& cell_of) {
    return live.condition ? sieve_for_breakpoint(*live.condition, scene, cell_of) : Sieve();
  });
}

void Pursuit::see_write(LiveTrap& live, SeenWrite write) {
  if (write.kind == (quest_.is_scan ? WriteKind::frame_ends : WriteKind::frame_begins)) return;
  // It has to come before the frame's first bytecode, which may read the argument.
  Finding finding{write.kind == WriteKind::frame_begins ? Moment{means_.clock.last_tick_of_holder()}
                                                        : write.position.moment};
  if (write.kind == WriteKind::written) {
    const StoppedRun run = means_.view_run();
    FrameIterator frame(write.thread->stack());
    while (!frame.done() && !frame->has_bci()) frame.next();
    if (frame.done()) return;
    const Scene scene{run, *frame, write.old_value.get(), write.new_value.get()};
    if (!is_hit(live, scene, finding, [&] { note_missed_write(live, scene, write); })) return;
  } else {
    finding.traps = {live.trap.number};
  }
  keep({std::move(finding), std::move(write)});
}

void Pursuit::see_breakpoints(const Sight& sight) {
  Method& method = sight.method();
  if (traps_.empty() || !Translation::of(method).tripwires().contains(sight.bci)) return;
  const auto& in_method = breakpoints_.get(method, [&] {
    std::multimap<uint32_t, LiveTrap*> found;
    for (LiveTrap& live : traps_) {
      if (live.watcher || live.trap.place.kind == Place::Kind::exception) continue;
      for (const uint32_t bci : bcis_of(live.trap.place, method)) found.emplace(bci, &live);
    }
    return found;
  });
  const StoppedRun run = means_.view_run();
  Finding finding{sight.position.moment};
  const Scene scene{run, sight.frame};
  for (auto [each, end] = in_method.equal_range(sight.bci); each != end; ++each) {
    LiveTrap& live = *each->second;
    is_hit(live, scene, finding, [&] { note_missed_breakpoint(live, scene, sight.bci); });
  }
  if (!finding.traps.empty()) keep({std::move(finding)});
}

bool Pursuit::see(const Sight& sight) {
  const Position& here = sight.position;
  for (LiveTrap& live : traps_) {
    if (live.watcher) live.watcher->settle(sight);
  }
  if (tracker_ && tracker_->was_met_on_arrival(sight)) keep({{{means_.clock.last_tick_of_holder()}}});
  if (quest_.is_scan && here.moment >= quest_.limit) return ends_with(Arrival::Cause::limit);
  if (quest_.is_scan && effort_ > most_effort) return ends_with(Arrival::Cause::gives_up);
  if (!quest_.is_scan) see_breakpoints(sight);
  if ((tracker_ && tracker_->is_met(sight)) || (here.is_step() && here.steps + 1 >= quest_.step)) keep({{here.moment}});
  if (quest_.is_scan) see_breakpoints(sight);
  if (here.moment >= quest_.limit) ends_with(Arrival::Cause::limit);
  return cause_.has_value();
}

bool Pursuit::see_throw(const Sight& sight, bool is_first_in_scope) {
  for (LiveTrap& live : traps_) {
    if (live.watcher) live.watcher->see_throw(sight);
  }
  const Moment now = sight.position.moment;
  const bool is_first = now.phase == Moment::Phase::thrown;
  if (!is_first && !is_first_in_scope) return false;
  if (quest_.is_scan && now >= quest_.limit) return ends_with(Arrival::Cause::limit);
  const Ref exception = sight.thread.pending_exception;
  if (quest_.thrown_birth != never && Births::get().birth_of(exception) == quest_.thrown_birth) keep({{now}});
  Finding finding{now};
  const StoppedRun run = means_.view_run();
  for (LiveTrap& live : traps_) {
    if (!(quest_.catches_in_library ? is_first : is_first_in_scope)) break;
    if (!live.watcher && catches(live.trap.place, *Object::at(exception)->klass()))
      is_hit(live, {run, sight.frame}, finding);
  }
  if (!finding.traps.empty()) keep({std::move(finding)});
  if (now >= quest_.limit) return ends_with(Arrival::Cause::limit);
  // Any other cause waits for a bytecode.
  return !quest_.is_scan && hit_ && !hit_->write;
}

Pursuit::Plan Pursuit::plan(const Sight& sight) {
  const Position& here = sight.position;
  Plan plan{quest_.limit.tick, quest_.step, false};
  for (LiveTrap& live : traps_) plan.stays_traced |= live.watcher && !sight.is_throw() && live.watcher->prepare(sight);
  const GoalTracker::Need need = tracker_ ? tracker_->plan(sight) : GoalTracker::Need::nothing;
  if (need != GoalTracker::Need::nothing) effort_++;
  if (need == GoalTracker::Need::next_step) plan.step = here.steps + (here.is_step() ? 2 : 1);
  if (need == GoalTracker::Need::next_tick || plan.stays_traced || cause_) plan.look = here.moment.tick + 1;
  wants_throws_ |= quest_.limit.phase != Moment::Phase::bytecode && here.moment.tick >= quest_.limit.tick;
  return plan;
}

bool Pursuit::note_native_return(const Frame& caller, Position position) {
  for (LiveTrap& live : traps_) {
    if (live.watcher) live.watcher->compare(caller, position);
  }
  return cause_.has_value();
}

bool Pursuit::note_uncaught(const DebuggedThread& thread) {
  if (!quest_.heeds_uncaught) return false;
  arrival_.uncaught_birth = thread.uncaught_birth;
  arrival_.is_first_thread_dying = thread.number == 1;
  return ends_with(Arrival::Cause::uncaught);
}

void Pursuit::note_birth(Birth birth) {
  arrival_.birth = birth;
  ends_with(Arrival::Cause::born);
}

void Pursuit::note_end_of(uint32_t thread) {
  if (tracker_) tracker_->note_end_of(thread);
}

bool Pursuit::is_time_up() const {
  const auto spent = std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - began_);
  return std::cmp_greater_equal(spent.count(), quest_.milliseconds);
}

Arrival Pursuit::conclude(Position position, Arrival::Cause otherwise) {
  arrival_.cause = cause_.value_or(otherwise);
  arrival_.position = position;
  if (tracker_) arrival_.goal = tracker_->goal();
  if (hit_) arrival_.finding = hit_->finding;
  if (hit_ && hit_->write) {
    const SeenWrite& seen = *hit_->write;
    const auto value_of = [](const KeptValue& kept) {
      return kept.is_collected() ? PortableValue{BasicType::reference, never} : portable(kept.get());
    };
    Write& write =
        arrival_.finding->write.emplace(Write{seen.kind, value_of(seen.old_value), value_of(seen.new_value)});
    write.earlier = seen.earlier;
    write.writer.position = seen.position;
    if (!quest_.is_scan && means_.clock.threads().contains(seen.position.thread))
      write.writer = whereabouts_of(*seen.thread, *seen.method, seen.bci, seen.position);
  }
  return arrival_;
}

}  // namespace vm::debugger
