#include "interp/bytecode_tracer.hpp"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <thread>
#include <utility>

#include "base/build_kind.hpp"
#include "base/fatal.hpp"
#include "base/memory/memory_reserve.hpp"
#include "base/settings/options.hpp"
#include "interp/interpreter.hpp"
#include "interp/step_ledger.hpp"
#include "interp/stream.hpp"
#include "runtime/frame_kind.hpp"

namespace vm {
namespace {

StepLedger& ledger() { return Interpreter::get().ledger; }

// Where the thread's frame is anchored. Most steps follow the one before, which saves the search.
const Site& anchored_site(const Stream& stream, FrameAnchor anchor, StepAccount& account) {
  const size_t next = ++account.latest_site;
  const bool is_next = anchor.state == FrameState::instruction && next < stream.sites.size() &&
                       stream.address_of(stream.sites[next].word) == anchor.position;
  const Site& site = is_next ? stream.sites[next] : stream.site_at(anchor.position, anchor.state);
  if (anchor.state == FrameState::instruction) account.latest_site = &site - stream.sites.data();
  return site;
}

// Gives the closure what the thread has taken of its trail, and drops the rest of the last run.
void end_run(Thread& thread) {
  auto* account = thread.trace_data.find<StepAccount>();
  if (account == nullptr || !account->has_runs()) return;
  const std::lock_guard lock(ledger().mutex);
  account->settle();
  account->trail->clear();
}

void deliver_counts_of(StepRuns::Which which) {
  ledger().runs.take_counts(which, [](const StepRun& run, int64_t times) { ledger().closure->count_run(run, times); });
}

// Compiled code keeps its countdown in a register, so only a thread that is stopped can be settled.
void settle_every_thread() {
  const bool is_foreign = Thread::current_or_null() == nullptr;
  if (is_foreign) Thread::create_for_vm()->attach();
  Thread& self = Thread::current();
  const bool was_running = self.is_running();
  if (!was_running) self.become_running();
  stop_the_world([] {
    const std::lock_guard lock(ledger().mutex);
    for (StepAccount* account : ledger().accounts) account->settle();
  });
  if (!was_running) self.become_safe();
  if (is_foreign) Thread::destroy(&self);
}

}  // namespace

void BytecodeTracer::set_closure(BytecodeClosure* closure) {
  StepLedger& book = ledger();
  book.closure = closure;
  book.has_choice = closure->makes_choice();
  book.ask_closure();
  // Threads that run at once would lose counts, and a gate can open or close part way through a run.
  book.counts_runs = closure->wanted_runs() != TrailDetail::none && !closure->needs_order_of_runs() &&
                     options().schedule.takes_turns() && book.opens_gate == nullptr;
  book.trail_detail = book.counts_runs ? TrailDetail::none : closure->wanted_runs();
  book.may_want_steps = book.wanted != StepClock::never;
  const std::lock_guard lock(book.mutex);
  for (StepAccount* account : book.accounts) {
    account->settle();
    account->renew_grant();
  }
}

void BytecodeTracer::set_scope(Scope scope) { ledger().scope = std::move(scope); }

void BytecodeTracer::set_gate(Scope opens_gate) { ledger().opens_gate = std::move(opens_gate); }

BytecodeClosure* BytecodeTracer::closure() { return is_product ? nullptr : ledger().closure; }

void BytecodeTracer::set_std_closure(ClosureMaker make) { ledger().make_std_closure = make; }

BytecodeClosure* BytecodeTracer::std_closure() {
  StepLedger& book = ledger();
  guarantee(book.make_std_closure != nullptr, "no standard closure has been registered");
  if (book.std_closure == nullptr) book.std_closure = book.make_std_closure();
  return book.std_closure.get();
}

bool BytecodeTracer::is_in_scope(const Method& method) { return closure() != nullptr && ledger().scope(method); }

bool BytecodeTracer::has_choice() { return ledger().has_choice; }

TrailDetail BytecodeTracer::trail_detail() { return ledger().trail_detail; }

bool BytecodeTracer::counts_runs() { return ledger().counts_runs; }

bool BytecodeTracer::needs_test_of_steps() { return ledger().may_want_steps && StepClock::has_two_halves(); }

bool BytecodeTracer::wants_next_step() { return ledger().wants_next_step.load(std::memory_order_relaxed); }

bool BytecodeTracer::has_gate() { return closure() != nullptr && ledger().opens_gate != nullptr; }

bool BytecodeTracer::opens_gate(const Method& method) { return has_gate() && ledger().opens_gate(method); }

void BytecodeTracer::between_steps(const std::function<void(uint64_t)>& action) {
  StepLedger& book = ledger();
  const std::lock_guard lock(book.mutex);
  if (book.is_finished) return;
  const Thread* self = Thread::current_or_null();
  if (auto* account = self != nullptr ? self->trace_data.find<StepAccount>() : nullptr) account->settle();
  action(book.settled);
}

void BytecodeTracer::finish(const std::function<void(uint64_t)>& last_words) {
  if (!ledger().is_finished && options().schedule.has_clock) settle_every_thread();
  between_steps([&](uint64_t steps) {
    ledger().is_finished = true;
    last_words(steps);
  });
}

bool BytecodeTracer::seize() {
  constexpr int attempts = 2000;
  for (int i = 0; i < attempts; i++) {
    if (ledger().mutex.try_lock()) {
      for (StepAccount* account : ledger().accounts) account->settle_after_crash();
      break;
    }
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  return !ledger().is_finished;
}

AllocationCounts BytecodeTracer::allocations() { return ledger().allocations; }

void BytecodeTracer::deliver_run_counts() {
  if (!counts_runs()) return;
  for (const StepAccount* account : ledger().accounts) {
    for (FrameIterator frame(StackView::whole(account->thread())); !frame.done(); frame.next())
      take_back(account->thread(), *frame->method, frame_kinds().of(frame->state).rest_of_run(*frame));
  }
  deliver_counts_of(StepRuns::Which::all);
}

BytecodeTracer::Count BytecodeTracer::count_so_far(Thread& thread) {
  StepAccount& account = StepAccount::of(thread);
  const std::lock_guard lock(ledger().mutex);
  account.settle();
  return {ledger().settled - (account.is_counting() && account.is_ahead_of_clock() ? 1 : 0), account.is_counting()};
}

void BytecodeTracer::ask_closure_again(Thread& thread) {
  StepAccount& account = StepAccount::of(thread);
  const std::lock_guard lock(ledger().mutex);
  account.settle();
  ledger().ask_closure();
  account.renew_grant();
}

void BytecodeTracer::pause(Thread& thread) {
  if (closure() == nullptr) {
    thread.clock.grant_steps(StepClock::never);
    return thread.clock.pause_after(StepClock::never);
  }
  const StepAccount& account = StepAccount::of(thread);
  end_run(thread);
  if (account.is_ahead_of_clock()) thread.clock.grant_steps(0);
  thread.clock.pause_after(account.trail ? Trail::ticks_between_pauses : StepClock::never);
}

void BytecodeTracer::take_step(Thread& thread, const Stream& stream) {
  StepLedger& book = ledger();
  StepAccount& account = StepAccount::of(thread);
  std::unique_lock lock(book.mutex);
  account.count_taken_steps();
  // Near the wanted step, only the other threads' counts can tell whether this is it.
  while (book.granted != 0 && thread.clock.has_grant_ended() && book.settled + book.granted + 1 >= book.wanted &&
         !book.is_finished)
    book.recall_grants(lock);
  if (account.count_single_step()) {
    const uint32_t bci = anchored_site(stream, thread.anchor, account).place.bci;
    const Frame frame = frame_at_anchor(stream, thread.anchor);
    if (stream.chosen != nullptr && stream.chosen->has(bci)) {
      account.show_chosen_step(frame, bci, *stream.chosen);
    } else if (book.is_wanted() && account.is_counting() && !book.is_finished) {
      book.show({book.settled, account.number, bci, frame});
    }
    if (account.trail) account.note_single_step(StepRun::of(stream.method(), bci, 1));
  }
  if (const uint64_t limit = account.broken_initializer_limit(); limit != 0 && !book.is_finished)
    book.initializer_limits.stop(book.settled, limit);
  account.renew_grant();
}

void BytecodeTracer::abandon_run(Thread& thread) {
  end_run(thread);
  if (thread.run_weight != 0) {
    const FrameIterator top(thread);
    take_back(thread, *top->method, frame_kinds().of(top->state).rest_of_run(*top));
  }
  thread.countdown -= uncharged_at(thread.anchor);
}

void BytecodeTracer::take_back(const Thread& thread, Method& method, RestOfRun rest) {
  if (thread.run_weight == 0 || rest.length == 0) return;
  const UnfailingAllocation unfailing("while steps were counted");
  StepRun::of(method, rest.bci, rest.length).times--;
}

bool BytecodeTracer::traces_exceptions() {
  if (closure() == nullptr || !closure()->wants_exceptions()) return false;
  StepLedger& book = ledger();
  StepAccount& account = StepAccount::of(Thread::current());
  const std::lock_guard lock(book.mutex);
  account.settle();
  return !book.is_finished && account.is_counting() && account.number != 0 && book.latest_shown == book.settled;
}

void BytecodeTracer::trace_exception(ExceptionEvent::Kind kind, Ref exception) {
  if (!traces_exceptions()) return;
  const UnfailingAllocation unfailing("while an exception was traced");
  const HandleScope scope;
  Thread& thread = Thread::current();
  StepAccount& account = StepAccount::of(thread);
  const std::lock_guard lock(ledger().mutex);
  if (ledger().is_finished || (kind == ExceptionEvent::Kind::thrown && std::exchange(account.has_shown_throw, true)))
    return;
  const Stream& stream = Stream::holding(thread.anchor.position);
  const uint32_t bci = anchored_site(stream, thread.anchor, account).place.bci;
  const Frame frame = frame_at_anchor(stream, thread.anchor);
  closure()->trace_exception({kind, exception, {ledger().settled, account.number, bci, frame}});
  ledger().ask_closure();
  account.renew_grant();
}

void BytecodeTracer::end_throw(const Thread& thread) {
  if (auto* account = thread.trace_data.find<StepAccount>()) account->has_shown_throw = false;
}

// The thread that had the turn may have lost it in native code, so it is settled here.
void BytecodeTracer::begin_turn() {
  if (closure() == nullptr) return;
  StepLedger& book = ledger();
  auto* account = Thread::current().trace_data.find<StepAccount>();
  const std::lock_guard lock(book.mutex);
  if (book.has_turn == account) return;
  if (StepAccount* previous = std::exchange(book.has_turn, account)) previous->settle();
  if (account != nullptr) account->renew_grant();
}

void BytecodeTracer::begin_java_call() {
  if (trail_detail() == TrailDetail::none) return;
  Thread& thread = Thread::current();
  pause(thread);
  if (trail_detail() != TrailDetail::callers) return;
  const FrameIterator top(thread);
  if (!top.done()) StepAccount::of(thread).trail->add(StepRun::of(*top->method, 0, 0), low_address(top->address()));
}

// A collection may unload the methods that the trails and the counts name.
void BytecodeTracer::take_all_trails() {
  if (trail_detail() != TrailDetail::none) settle_every_thread();
  if (counts_runs()) between_steps([](uint64_t /*steps*/) { deliver_counts_of(StepRuns::Which::unloadable); });
}

}  // namespace vm
