#include "replay/record/turn_log.hpp"

#include <algorithm>
#include <mutex>

#include "replay/record/recorded_thread.hpp"
#include "replay/shared/run_state.hpp"
#include "runtime/runtime.hpp"
#include "runtime/turns/turn_keeper.hpp"

namespace vm::replay {
namespace {

// Some tens of milliseconds. It is how far a replay gets into a loop in which the run was killed.
constexpr uint64_t ticks_between_checkpoints = uint64_t{1} << 26;

// A thread that attaches is listed before it has the turn, at a time that a replay cannot repeat.
void move_to_end_of_list(Thread& thread) {
  ThreadList& list = Runtime::get().threads;
  const std::lock_guard lock(list.mutex);
  const auto place = std::ranges::find(list.threads, &thread);
  std::rotate(place, place + 1, list.threads.end());
}

}  // namespace

TurnLog::TurnLog(EventLog& log, VmEvents& events) : log_(log) {
  events.turn_begins.listen([this] { begin_turn(); });
  events.turn_ends.listen([this](Leaving reason) { end_turn(reason); });
  events.mark_reached.listen([this] { add_checkpoint(); });
}

void TurnLog::number_thread(Thread& thread) {
  RecordedThread::of(thread).number = ++threads_;
  seed_identity_hashes(thread, threads_);
  thread.clock.mark_after(ticks_between_checkpoints);
}

void TurnLog::begin_turn() {
  using Role = TurnEvent::Role;
  Thread& thread = Thread::current();
  Role role = TurnKeeper::of(thread).is_inspector ? Role::inspector : Role::ordinary;
  if (RecordedThread::of(thread).number == 0) {
    number_thread(thread);
    move_to_end_of_list(thread);
    if (is_service_thread()) role = Role::service;
  }
  log_.add_turn({cause_, RecordedThread::of(thread).number, ticks_now(), role});
  cause_ = TurnEvent::Cause::is_outside;
}

// Only a thread in native code loses the turn without coming here.
void TurnLog::end_turn(Leaving reason) {
  using Cause = TurnEvent::Cause;
  log_.note_ticks();
  switch (reason) {
    case Leaving::stays: cause_ = Cause::is_outside; break;
    case Leaving::is_preempted: cause_ = Cause::is_preempted; break;
    case Leaving::yields: cause_ = Cause::yields; break;
    case Leaving::waits:
    case Leaving::ends:
      cause_ = Cause::waits;
      log_.add_in_place(reason == Leaving::waits ? EventKind::wait : EventKind::thread_ends);
      break;
  }
}

void TurnLog::add_checkpoint() {
  log_.add(EventKind::checkpoint, Encoder().number(digest_of_thread()));
  Thread::current().clock.mark_after(ticks_between_checkpoints);
}

}  // namespace vm::replay
