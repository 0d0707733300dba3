#include "debug/target/agent.hpp"

#include <algorithm>
#include <utility>

#include "base/memory/memory_reserve.hpp"
#include "debug/target/keeper.hpp"
#include "debug/target/pursuit.hpp"
#include "debug/target/stop_signals.hpp"
#include "interp/stream.hpp"
#include "replay/play/replayer.hpp"
#include "runtime/continuations/continuation.hpp"
#include "trace/tracing.hpp"

namespace vm::debugger {
namespace {

constexpr const char* debugging = "in the debugger";

bool is_follower() { return options().recording.follows; }

std::optional<Frame> newest_frame_with_bytecode(const Thread& thread) {
  for (FrameIterator frame(thread); !frame.done(); frame.next()) {
    if (frame->has_bci()) return *frame;
  }
  return {};
}

}  // namespace

Agent::Agent(Link link, VmEvents& events)
    : ids_(std::move(link.object_ids)),
      ignores_interrupts_(link.ignores_interrupts),
      keeper_(std::make_unique<Keeper>(Channel(std::move(link.channel)), clock_, [this] { return view_run(); })) {
  births_.on_birth = [this] { note_birth(); };
  listen_to(events);
}

Agent::~Agent() = default;

void Agent::listen_to(VmEvents& events) {
  events.turn_begins.listen([this] { begin_turn(); });
  events.turn_ends.listen([this](Leaving reason) {
    if (reason != Leaving::ends) return;
    if (pursuit_) pursuit_->note_end_of(DebuggedThread::of(Thread::current()).number);
    clock_.end_thread(Thread::current());
  });
  events.continuation_enters.listen([this](const ContinuationEntry& entry) { note_mount(entry); });
  events.continuation_resumes.listen([this](const ContinuationEntry& entry) { note_mount(entry); });
  events.continuation_leaves.listen([this](const ContinuationEntry& entry) { note_unmount(entry, false); });
  events.continuation_ends.listen([this](const ContinuationEntry& entry) { note_unmount(entry, true); });
  events.native_call_ends.listen([this](const Method& /*method*/) { note_native_return(); });
  events.uncaught_exception.listen([this] {
    DebuggedThread::of(Thread::current()).uncaught_birth = births_.birth_of(Thread::current().pending_exception);
  });
  events.uncaught_exception_handled.listen([this] {
    Thread& thread = Thread::current();
    if (!pursuit_ || !pursuit_->note_uncaught(DebuggedThread::of(thread))) return;
    planned_look_ = 0;
    set_look(thread);
  });
  if (ignores_interrupts_) events.program_found.listen(ignore_interrupts);
}

void Agent::begin_turn() {
  Thread& thread = Thread::current();
  const bool is_first = clock_.ticks() == 0 && clock_.holder() == nullptr;
  clock_.begin_turn(thread);
  if (is_first) {
    Tracing::get().object_ids().numberer = [this](Ref object) { return ids_.id_of(object); };
    keeper_->start();
  }
  if (keeper_->is_interrupted() || keeper_->is_nudged() || (pursuit_ && pursuit_->needs_visit_at_turn()))
    planned_look_ = 0;
  set_look(thread);
}

void Agent::note_mount(const ContinuationEntry& entry) {
  if (!entry.is_virtual_thread) return;
  clock_.mount(Thread::current(), entry);
  look_if_pursuit_must();
}

void Agent::note_unmount(const ContinuationEntry& entry, bool has_ended) {
  if (!entry.is_virtual_thread) return;
  if (pursuit_ && has_ended) pursuit_->note_end_of(DebuggedThread::of(Thread::current()).number);
  clock_.unmount(Thread::current(), has_ended);
  look_if_pursuit_must();
}

void Agent::look_if_pursuit_must() {
  if (!pursuit_ || !pursuit_->needs_visit_at_turn()) return;
  planned_look_ = 0;
  set_look(Thread::current());
}

void Agent::set_look(Thread& thread) const {
  const uint64_t next = clock_.ticks() + 1;
  thread.clock.look_after(std::max(std::min(planned_look_, round_end_), next) - next);
}

void Agent::note_native_return() {
  Thread& thread = Thread::current();
  if (!pursuit_ || end_ || clock_.holder() != &thread) return;
  bool must_visit = keeper_->is_interrupted();
  const std::optional<Frame> caller =
      pursuit_->quest().traps.empty() ? std::nullopt : newest_frame_with_bytecode(thread);
  if (caller) {
    const UnfailingAllocation unfailing(debugging);
    Position call = position_at(thread, {clock_.last_tick_of_holder()}, BytecodeTracer::is_in_scope(*caller->method));
    call.steps -= call.is_in_scope ? 1 : 0;
    must_visit |= pursuit_->note_native_return(*caller, call);
  }
  if (!must_visit) return;
  planned_look_ = 0;
  set_look(thread);
}

void Agent::note_birth() {
  Thread& thread = Thread::current();
  const std::optional<Frame> frame = newest_frame_with_bytecode(thread);
  const DebuggedThread& record = DebuggedThread::of(thread);
  pursuit_->note_birth({clock_.ticks(), {record.number, frame ? record.thread.offset_of(*frame) : 0}});
  planned_look_ = 0;
  set_look(thread);
}

Position Agent::position_at(Thread& thread, Moment moment, bool is_in_scope) const {
  const auto [steps, is_counted] = BytecodeTracer::count_so_far(thread);
  return {moment, steps, is_in_scope && is_counted, DebuggedThread::of(thread).number, births_.allocated()};
}

Sight Agent::sight_of(Thread& thread, const Stream& stream, Moment moment) const {
  const auto [position, state, slots] = thread.anchor;
  return {thread, Frame{&stream.method(), slots, position, state}, stream.site_at(position, state).place.bci,
          position_at(thread, moment, stream.is_in_scope)};
}

StoppedRun Agent::view_run() {
  Thread* holder = end_ ? nullptr : clock_.holder();
  return {clock_.threads(), holder != nullptr ? DebuggedThread::of(*holder).number : 0, !end_ || end_->leaves_threads(),
          holder != nullptr ? holder->pending_exception : Ref::null,
          [this](uint64_t id) { return ids_.object_with(id); }};
}

bool Agent::visit(Thread& thread, const Stream& stream) {
  if (end_) return true;
  const uint64_t tick = clock_.ticks() + 1;
  DebuggedThread& record = DebuggedThread::of(thread);
  // The second test is for a bytecode that deoptimisation has taken back.
  if (tick <= visited_ || thread.clock.ticks() < DebuggedThread::of_platform_thread(thread).counted) return false;
  visited_ = tick;
  const UnfailingAllocation unfailing(debugging);
  const HandleScope scope;
  const Sight sight = sight_of(thread, stream, {tick});
  record.previous = std::exchange(
      record.latest, {thread.clock.ticks(), sight.address().offset, sight.bci, sight.instruction().info().is_return()});
  if (!pursuit_)
    begin(is_follower() ? Quest{.limit = {tick}} : Quest{.step = options().trace.stop_at, .heeds_uncaught = true});
  if (pursuit_->see(sight) || keeper_->is_interrupted()) {
    stop(sight, Arrival::Cause::interrupted);
  } else if (tick >= round_end_ || keeper_->is_nudged()) {
    look_around(tick);
    if (pursuit_->is_time_up()) stop(sight, Arrival::Cause::time_is_up);
  }
  return !plan(sight);
}

void Agent::visit_throw(Thread& thread, const Stream& stream) {
  if (end_) return;
  const UnfailingAllocation unfailing(debugging);
  const HandleScope scope;
  const uint64_t tick = clock_.ticks();
  DebuggedThread& record = DebuggedThread::of(thread);
  const bool is_first = std::exchange(record.thrown_at, thread.clock.ticks()) != thread.clock.ticks();
  const Sight sight = sight_of(thread, stream, {tick, is_first ? Moment::Phase::thrown : Moment::Phase::reaches_scope});
  const bool was_in_scope = !is_first && record.has_throw_reached_scope;
  record.has_throw_reached_scope = was_in_scope || sight.position.is_in_scope;
  if (pursuit_->see_throw(sight, sight.position.is_in_scope && !was_in_scope)) stop(sight, Arrival::Cause::found);
  plan(sight);
}

void Agent::begin(Quest quest) {
  pursuit_.reset();
  births_.await(quest.awaited_birth);
  pursuit_ = std::make_unique<Pursuit>(std::move(quest),
                                       Pursuit::Means{clock_, *this, wiring_, [this] { return view_run(); }});
  round_begin_ = clock_.ticks();
  round_began_ = Clock::now();
}

void Agent::arrive(Arrival& arrival) {
  arrival.program_output.assign(last_output_.begin(), last_output_.end());
  last_output_.clear();
}

void Agent::stop(const Sight& sight, Arrival::Cause otherwise) {
  do {
    Arrival arrival = pursuit_->conclude(sight.position, otherwise);
    Tracing::get().tell_analyses(&Analysis::yield_output);
    arrive(arrival);
    std::optional<StopSignals> signals;
    if (!is_follower()) signals.emplace(ignores_interrupts_);
    Quest next = keeper_->wait_for_quest(arrival, sight);
    if (is_follower()) {
      replay::Replayer::get().catch_up();
      // The leader stopped after its mark, which the recording did not have until now.
      if (!sight.is_throw() && sight.thread.clock.is_mark_due()) vm_events().mark_reached.post();
    }
    begin(std::move(next));
  } while (pursuit_->quest().includes_start && !sight.is_throw() && pursuit_->see(sight));
}

// True if the frame has to stay in its traced stream.
bool Agent::plan(const Sight& sight) {
  const Pursuit::Plan plan = pursuit_->plan(sight);
  wants_throws = pursuit_->wants_throws();
  // A limit at a throw lies just after its tick.
  planned_look_ = std::max(plan.look, sight.position.moment.tick + 1);
  set_look(sight.thread);
  if (const uint64_t step = std::min(plan.step, farthest_step); std::exchange(wanted_step_, step) != step) {
    Tracing::get().tell_analyses([](Analysis& /*analysis*/) {});
    BytecodeTracer::ask_closure_again(sight.thread);
  }
  return plan.stays_traced;
}

// Each look costs a trip out of compiled code, so the rounds are sized by time.
void Agent::look_around(uint64_t tick) {
  using namespace std::chrono_literals;
  constexpr auto round = 25ms;
  constexpr auto between_reports = 100ms;
  constexpr double fewest_ticks = 1 << 18;
  keeper_->note_look();
  const Clock::time_point now = Clock::now();
  const auto ticks = static_cast<double>(tick - std::exchange(round_begin_, tick));
  const double pace = std::chrono::duration<double>(round) / (now - std::exchange(round_began_, now) + 1us);
  round_end_ = tick + static_cast<uint64_t>(std::max(ticks * std::min(pace, 4.0), fewest_ticks));
  if (is_follower() || now - progress_told_ < between_reports) return;
  keeper_->tell_progress({tick});
  progress_told_ = round_began_ = Clock::now();
}

void Agent::linger(const Ending& ending) {
  end_ = {ending.cause, ending.status};
  Arrival arrival{.cause = Arrival::Cause::ended,
                  .position = {.moment = {clock_.ticks() + 1}, .steps = ending.steps, .allocated = births_.allocated()},
                  .end = *end_};
  if (pursuit_) arrival.ignored = pursuit_->ignored_hits();
  if (end_->leaves_threads())
    arrival.position.thread = clock_.holder() != nullptr ? DebuggedThread::of(*clock_.holder()).number : 1;
  arrive(arrival);
  const StopSignals signals(ignores_interrupts_);
  keeper_->wait_for_quit(arrival);
}

}  // namespace vm::debugger
