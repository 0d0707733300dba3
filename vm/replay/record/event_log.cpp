#include "replay/record/event_log.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <utility>

#include "base/memory/memory.hpp"
#include "base/memory/memory_reserve.hpp"
#include "base/text/printable.hpp"
#include "replay/format/event_reader.hpp"
#include "replay/shared/run_state.hpp"

namespace vm::replay {

constexpr size_t most_pending = 2 * megabyte;

uint64_t EventLog::note_ticks() {
  const uint64_t ticks = ticks_now();
  ticks_.store(ticks, std::memory_order_relaxed);
  return ticks;
}

void EventLog::add(EventKind kind, const Encoder& fields, std::string_view rest) {
  note_ticks();
  add_in_place(kind, fields, rest);
}

void EventLog::add_in_place(EventKind kind, const Encoder& fields, std::string_view rest) {
  std::unique_lock lock(mutex_);
  append(kind, fields.bytes(), rest);
  if (pending_.bytes().size() < most_pending) return;
  lock.unlock();
  flush();
}

void EventLog::add_turn(const TurnEvent& turn) {
  add_in_place(EventKind::turn, turn.encoded());
  const std::lock_guard lock(mutex_);
  ticks_ = logged_ticks_ = turn.ticks;
}

// It needs `mutex_`.
void EventLog::append(EventKind kind, std::string_view fields, std::string_view rest) {
  if (is_over_) return;
  const UnfailingAllocation unfailing("while the run was recorded");
  const uint64_t ticks = ticks_.load(std::memory_order_relaxed);
  encode_event_head(pending_, kind, std::exchange(logged_ticks_, ticks), ticks, fields.size() + rest.size());
  pending_.rest(fields).rest(rest);
}

void EventLog::note_error(int error) {
  if (error == 0) return;
  is_over_ = is_shut_ = has_failed_ = true;
  std::fprintf(stderr,
               "vm: cannot write the recording %s: %s.\n    The run goes on, and a replay will stop about here.\n",
               printable(name_).c_str(), std::strerror(error));
}

void EventLog::write_pending() {
  {
    const std::lock_guard lock(mutex_);
    std::swap(pending_, written_);
  }
  if (!written_.bytes().empty() && !is_shut_) note_error(writer_.write(written_.bytes()));
  written_.clear();
}

void EventLog::flush() {
  const std::lock_guard lock(writing_);
  write_pending();
}

// A token bucket: 500 writes at once, and then 1,000 a second.
void EventLog::flush_for_output() {
  constexpr std::chrono::milliseconds price{1};
  constexpr std::chrono::milliseconds credit{500};
  const Clock::time_point now = Clock::now();
  if (output_paid_until_ > now + credit) return;
  output_paid_until_ = std::max(output_paid_until_, now) + price;
  flush();
}

void EventLog::write_ending(Ending ending) {
  ending.milliseconds = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start_).count();
  {
    const std::lock_guard lock(mutex_);
    append(EventKind::end, ending.encoded().bytes(), {});
    is_over_ = true;
  }
  write_pending();
}

void EventLog::end(Ending ending) {
  const std::lock_guard lock(writing_);
  write_ending(std::move(ending));
}

// The thread that crashed may hold a lock. The crash handler gives up on one that waits for the second.
void EventLog::end_after_crash() {
  const std::unique_lock lock(writing_, std::chrono::milliseconds(200));
  if (lock) write_ending({.cause = Ending::Cause::crash});
}

void EventLog::give_up(std::string_view cause) {
  const UnfailingAllocation unfailing("while the run was recorded");
  const std::lock_guard lock(writing_);
  if (is_over_) return;
  write_ending({.cause = Ending::Cause::refusal, .detail = std::string(cause)});
  has_failed_ = true;
  std::fprintf(stderr,
               "vm: the rest of this run cannot be recorded: %s.\n    It goes on, and a replay of %s will stop here.\n",
               printable(cause).c_str(), printable(name_).c_str());
}

void EventLog::move_to(OpenFile other) {
  const std::lock_guard lock(writing_);
  if (!is_over_) note_error(writer_.move_to(std::move(other)));
}

}  // namespace vm::replay
