#include "debug/target/run_clock.hpp"

#include <utility>

#include "base/memory/memory_reserve.hpp"
#include "runtime/continuations/continuation.hpp"

namespace vm::debugger {

// The previous holder may have lost the turn in native code, so its account is closed only now.
void RunClock::begin_turn(Thread& thread) {
  const UnfailingAllocation unfailing("while the debugger noted a thread");
  close_turn();
  give_number(DebuggedThread::of(thread));
  holder_ = &thread;
  births_.use_buffer(&thread.allocation);
}

void RunClock::end_thread(Thread& thread) {
  threads_.erase(DebuggedThread::of(thread).number);
  if (holder_ != &thread) return;
  close_turn();
  holder_ = nullptr;
  births_.use_buffer(nullptr);
}

void RunClock::give_number(DebuggedThread& record) {
  if (record.number == 0) threads_[record.number = ++last_number_] = &record.thread;
}

void RunClock::mount(Thread& carrier, const ContinuationEntry& entry) {
  const UnfailingAllocation unfailing("while the debugger noted a thread");
  close_turn();
  auto& record = ContinuationData::of(entry.continuation).debug_data.get<DebuggedThread>(Handle(carrier.mounted));
  give_number(record);
  record.thread.set_carrier(&carrier);
  record.previous = record.latest = {};
  record.thrown_at = never;
  DebuggedThread::of_platform_thread(carrier).mounted = &record;
}

void RunClock::unmount(Thread& carrier, bool has_ended) {
  close_turn();
  DebuggedThread& record = *std::exchange(DebuggedThread::of_platform_thread(carrier).mounted, nullptr);
  record.thread.set_carrier(nullptr);
  if (has_ended) threads_.erase(record.number);
}

void RunClock::close_turn() {
  if (holder_ == nullptr) return;
  DebuggedThread::of(*holder_).last_tick = last_tick_of_holder();
  closed_ = ticks();
  DebuggedThread::of_platform_thread(*holder_).counted = holder_->clock.ticks();
}

uint64_t RunClock::ticks() const {
  if (holder_ == nullptr) return closed_;
  holder_->clock.settle();
  return closed_ + holder_->clock.ticks() - DebuggedThread::of_platform_thread(*holder_).counted;
}

uint64_t RunClock::last_tick_of_holder() const {
  const uint64_t now = ticks();
  return now > closed_ ? now : DebuggedThread::of(*holder_).last_tick;
}

}  // namespace vm::debugger
