#include "debug/target/run_clock.hpp"

#include "base/memory/memory_reserve.hpp"

namespace vm::debugger {

// The previous holder may have lost the turn in native code, so its account is closed only now.
void RunClock::begin_turn(Thread& thread) {
  const UnfailingAllocation unfailing("while the debugger noted a thread");
  close_turn();
  DebuggedThread& record = DebuggedThread::of(thread);
  if (record.number == 0) threads_[record.number = ++last_number_] = &thread;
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

void RunClock::close_turn() {
  if (holder_ == nullptr) return;
  DebuggedThread& record = DebuggedThread::of(*holder_);
  record.last_tick = last_tick_of_holder();
  closed_ = ticks();
  record.counted = holder_->clock.ticks();
}

uint64_t RunClock::ticks() const {
  if (holder_ == nullptr) return closed_;
  holder_->clock.settle();
  return closed_ + holder_->clock.ticks() - DebuggedThread::of(*holder_).counted;
}

uint64_t RunClock::last_tick_of_holder() const {
  const uint64_t now = ticks();
  return now > closed_ ? now : DebuggedThread::of(*holder_).last_tick;
}

}  // namespace vm::debugger
