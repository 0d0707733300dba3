#include "interp/step_ledger.hpp"

#include <chrono>
#include <thread>
#include <utility>

#include "base/memory/memory_reserve.hpp"
#include "base/settings/options.hpp"
#include "interp/interpreter.hpp"
#include "interp/stream.hpp"
#include "object/klass.hpp"
#include "runtime/safepoint.hpp"
#include "runtime/service_threads.hpp"

namespace vm {

void StepLock::wait() {
  constexpr int yields = 20;
  constexpr int longest_nap = 2000;
  for (int nap = -yields; !try_lock(); nap = std::min(nap + 1, longest_nap)) {
    if (nap < 0) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::chrono::microseconds(nap));
    }
  }
}

StepLedger::StepLedger() : scope([](const Method& method) { return !method.holder()->is_from_jdk(); }) {}

void StepLedger::recall_grants(std::unique_lock<StepLock>& lock) {
  lock.unlock();
  stop_the_world([this] {
    const std::lock_guard stopped(mutex);
    for (StepAccount* account : accounts) {
      account->settle();
      account->give_grant_back();
    }
  });
  lock.lock();
}

StepAccount::StepAccount(StepLedger& ledger, Thread& thread)
    : stack_base(thread.stack_begin()),
      first_uses(thread),
      ledger_(ledger),
      thread_(thread),
      takes_turns_(options().schedule.takes_turns()),
      is_service_(is_service_thread()),
      is_gated_(ledger.opens_gate != nullptr) {
  if (ledger.trail_detail != TrailDetail::none) trail.emplace(thread, ledger.trail_detail == TrailDetail::callers);
  const std::lock_guard lock(ledger_.mutex);
  ledger_.accounts.push_back(this);
  if (takes_turns_) ledger_.has_turn = this;
  gate.is_carriers = is_carrier_object(Handle::of_cell(&thread.object));
  if (auto started = ledger_.handed_work.starting.extract(&thread); started && !gate.is_carriers)
    gate.work_for(started.mapped(), Hiring::started);
  follow_gate();
}

StepAccount::~StepAccount() {
  const std::lock_guard lock(ledger_.mutex);
  settle();
  ledger_.granted -= grant_;
  if (ledger_.has_turn == this) ledger_.has_turn = nullptr;
  std::erase(ledger_.accounts, this);
}

StepAccount& StepAccount::of(Thread& thread) {
  if (auto* account = thread.trace_data.find<StepAccount>()) return *account;
  const UnfailingAllocation unfailing("while a thread began to be traced");
  return thread.trace_data.get<StepAccount>(Interpreter::get().ledger, thread);
}

void StepAccount::follow_gate() {
  thread_.probes.wants_misses = is_counting() ? 1 : 0;
  renew_grant();
}

uint64_t StepAccount::broken_initializer_limit() const {
  const auto kind = static_cast<size_t>(gate.errand.initializing);
  const uint64_t limit = ledger_.initializer_limits.steps[kind];
  return !is_counting() && gate.initializer_steps[kind] > limit ? limit : 0;
}

void StepAccount::count_new_allocations() {
  const AllocationCounts made = std::exchange(thread_.counted_allocations, {});
  if (!is_counting() || ledger_.is_finished) return;
  ledger_.allocations.objects += made.objects;
  ledger_.allocations.bytes += made.bytes;
}

void StepAccount::add_uncounted_steps(uint64_t count) {
  gate.initializer_steps[static_cast<size_t>(gate.errand.initializing)] += count;
}

// Generated code may have had the countdown in a register, so only the trail can tell.
void StepAccount::settle_after_crash() {
  if (!has_runs()) return;
  const FrameAnchor top = thread_.anchor;
  const Stream* stream = top.state == FrameState::faulted ? &Stream::holding(top.position) : nullptr;
  const bool is_in_run = stream != nullptr && stream->is_charged && stream->is_in_scope;
  count_new_steps(trail->begun_steps() - (is_in_run ? stream->bytecodes_ahead(top.position, top.state) : 0));
}

void StepAccount::count_new_steps(uint64_t count) {
  const uint64_t first = ledger_.settled + 1;
  const bool counts = is_counting() && !ledger_.is_finished;
  counted_ += count;
  if (counts && count != 0) add_steps(count);
  if (!counts) add_uncounted_steps(count);
  if (!trail) return;
  const UnfailingAllocation unfailing("while steps were counted");
  trail->take(count, [&](std::span<const TrailEntry> entries) {
    if (counts) ledger_.closure->trace_runs({entries, first, number, stack_base, gate.opener, count});
  });
}

void StepAccount::add_steps(uint64_t count) {
  if (number == 0) number = ++ledger_.threads;
  steps += count;
  for (Bill* bill = gate.bill.get(); bill != nullptr; bill = bill->outer.get()) bill->steps += count;
  ledger_.settled += count;
  const uint64_t used = std::min(count, grant_);
  grant_ -= used;
  ledger_.granted -= used;
}

bool StepAccount::count_single_step() {
  thread_.clock.count_single_step(true);
  if (thread_.clock.steps() <= counted_) return false;
  counted_++;
  if (is_counting() && !ledger_.is_finished) {
    add_steps(1);
  } else {
    add_uncounted_steps(1);
  }
  return true;
}

bool StepAccount::count_compiled_step() {
  const uint64_t before = counted_;
  settle();
  return counted_ != before;
}

void StepAccount::show_chosen_step(const Frame& frame, uint32_t bci, const ChosenBytecodes& chosen) {
  if (ledger_.is_finished) return;
  const Step step{ledger_.settled, number, bci, frame};
  const uint8_t marks = chosen.marks_at(bci);
  events.before_step(*ledger_.closure, step, marks, is_counting());
  if (is_counting() && ((marks & ChosenBytecodes::step) != 0 || ledger_.is_wanted())) ledger_.show(step);
  events.after_step(*ledger_.closure, step, marks, is_counting());
}

void StepAccount::note_single_step(const StepRun& run) {
  if (!is_counting() || ledger_.is_finished) return;
  const TrailEntry entry = trail->entry_for(run, low_address(thread_.anchor.frame));
  ledger_.closure->trace_runs({{&entry, 1}, ledger_.settled, number, stack_base, gate.opener, 1});
}

void StepAccount::show_callers(std::span<const TrailEntry> callers) {
  if (is_counting() && !ledger_.is_finished)
    ledger_.closure->trace_runs({callers, ledger_.settled + 1, number, stack_base, gate.opener, 0});
}

void StepAccount::set_grant(uint64_t count) {
  thread_.clock.grant_steps(count);
  const uint64_t share = takes_turns_ || count == StepClock::never ? 0 : count;
  ledger_.granted += share - std::exchange(grant_, share);
}

void StepAccount::renew_grant() {
  thread_.run_weight = ledger_.counts_runs && is_counting() ? 1 : 0;
  const uint64_t wanted = ledger_.wanted.load(std::memory_order_relaxed);
  const uint64_t promised = ledger_.settled + ledger_.granted - grant_;
  ledger_.wants_next_step.store(wanted <= ledger_.settled + 1, std::memory_order_relaxed);
  if (!is_counting() || ledger_.is_finished || wanted == StepClock::never) {
    set_grant(StepClock::never);
    const auto kind = static_cast<size_t>(gate.errand.initializing);
    const uint64_t limit = ledger_.initializer_limits.steps[kind];
    if (kind != 0 && !ledger_.is_finished)
      thread_.clock.grant_steps(limit - std::min(limit, gate.initializer_steps[kind]));
    return;
  }
  const uint64_t left = wanted > promised ? wanted - promised - 1 : 0;
  set_grant(takes_turns_ ? left : left / 2);
}

// A thread that is part way through a run cannot stop at once, so it keeps enough to reach the next test.
void StepAccount::give_grant_back() {
  if (grant_ != 0) set_grant(thread_.clock.is_between_charges() ? 0 : std::min<uint64_t>(grant_, StepClock::margin));
}

}  // namespace vm
