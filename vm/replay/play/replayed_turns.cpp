#include "replay/play/replayed_turns.hpp"

#include <cstring>

#include "base/format.hpp"
#include "base/os/native_thread.hpp"
#include "base/settings/options.hpp"
#include "replay/shared/run_state.hpp"
#include "runtime/service_threads.hpp"
#include "runtime/vm_events.hpp"

namespace vm::replay {

void ReplayedTurns::add(Thread& thread, bool /*is_started_by_java*/) { thread.turn.get<Turn>(&thread); }

void ReplayedTurns::number_thread(Thread& thread) {
  Turn& turn = of(thread);
  turn.number = ++threads_;
  turns_[turn.number] = &turn;
  seed_identity_hashes(thread, turn.number);
}

// A thread that no Java thread has started is made only when its first turn has come.
void ReplayedTurns::attach(Turn& turn) {
  if (turn.number != 0) return static_cast<void>(await(turn));
  number_thread(*turn.thread);
  turn.thread->become_running();
  if (script_.next().kind != EventKind::turn) script_.miss("its first thread");
  if (TurnEvent::of(script_.next()).role == TurnEvent::Role::service) mark_as_service_thread();
  begin_turn();
}

// Its creator removes a thread that could not be started.
void ReplayedTurns::remove(Turn& turn, const std::function<void()>& destroy) {
  turns_.erase(turn.number);
  destroy();
  if (Thread::current_or_null() == nullptr && !has_ended_) pass_on();
}

void ReplayedTurns::yield(Turn& turn) {
  if (script_.is_at(EventKind::turn) && TurnEvent::of(script_.next()).cause == TurnEvent::Cause::yields)
    switch_from(turn);
}

// What an inspector found is in the recording, since it may depend on native code.
void ReplayedTurns::wait(Turn& turn, const void* /*cause*/, Deadline /*deadline*/, WaitFor /*reason*/) {
  while (switch_from(turn).role == TurnEvent::Role::inspector) script_.take(EventKind::wait);
}

TurnEvent ReplayedTurns::switch_from(Turn& turn) {
  script_.expect(EventKind::turn);
  if (TurnEvent::of(script_.next()).thread == turn.number) return begin_turn();
  pass_on();
  return await(turn);
}

// The thread that gets the turn takes the event.
void ReplayedTurns::pass_on() {
  script_.expect(EventKind::turn);
  const uint64_t number = TurnEvent::of(script_.next()).thread;
  if (const auto next = turns_.find(number); next != turns_.end())
    return static_cast<void>(sem_post(&next->second->given));
  if (number != threads_ + 1)
    script_.diverge(format("the recording runs thread {}, which the replay does not have", number));
  const auto play = [](void* self) -> void* {
    static_cast<ReplayedTurns*>(self)->play_thread_();
    return nullptr;
  };
  if (const int error =
          start_java_native_thread(options().stack_size, Thread::native_stack_reserve, true, play, this)) {
    script_.stop(format("a thread cannot be started: {}", std::strerror(error)), "Raise the limits of `ulimit`.");
  }
}

TurnEvent ReplayedTurns::await(Turn& turn) {
  turn.thread->become_safe();
  while (sem_wait(&turn.given) != 0) {
  }
  turn.thread->become_running();
  return begin_turn();
}

TurnEvent ReplayedTurns::begin_turn() {
  vm_events().turn_begins.post();
  return script_.take_turn();
}

}  // namespace vm::replay
