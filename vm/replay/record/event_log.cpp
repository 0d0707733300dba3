#include "replay/record/event_log.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "base/memory/memory.hpp"
#include "base/memory/memory_reserve.hpp"
#include "base/text/printable.hpp"
#include "replay/format/event_reader.hpp"
#include "replay/shared/run_state.hpp"

namespace vm::replay {

constexpr size_t most_pending = 64 * kilobyte;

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
  const std::lock_guard lock(mutex_);
  append(kind, fields.bytes(), rest);
}

void EventLog::add_turn(const TurnEvent& turn) {
  const std::lock_guard lock(mutex_);
  append(EventKind::turn, turn.encoded().bytes(), {});
  ticks_ = logged_ticks_ = turn.ticks;
}

void EventLog::append(EventKind kind, std::string_view fields, std::string_view rest) {
  if (is_over_) return;
  const UnfailingAllocation unfailing("while the run was recorded");
  const uint64_t ticks = ticks_.load(std::memory_order_relaxed);
  encode_event_head(pending_, kind, logged_ticks_, ticks, fields.size() + rest.size());
  logged_ticks_ = ticks;
  for (const std::string_view part : {fields, rest}) {
    if (part.size() < most_pending) {
      pending_.rest(part);
    } else {
      write_pending();
      write(part);
    }
  }
  if (pending_.bytes().size() >= most_pending) write_pending();
}

void EventLog::note_error(int error) {
  if (error == 0) return;
  is_over_ = has_failed_ = true;
  std::fprintf(stderr,
               "vm: cannot write the recording %s: %s.\n    The run goes on, and a replay will stop about here.\n",
               printable(name_).c_str(), std::strerror(error));
}

void EventLog::write(std::string_view bytes) {
  if (!is_over_ && !bytes.empty()) note_error(writer_.write(bytes));
}

void EventLog::write_pending() {
  write(pending_.bytes());
  pending_.clear();
}

void EventLog::flush() {
  const std::lock_guard lock(mutex_);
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
  append(EventKind::end, ending.encoded().bytes(), {});
  write_pending();
  is_over_ = true;
}

void EventLog::end(Ending ending) {
  const std::lock_guard lock(mutex_);
  write_ending(std::move(ending));
}

// The thread that crashed may hold the lock.
void EventLog::end_after_crash() {
  const std::unique_lock lock(mutex_, std::chrono::milliseconds(200));
  if (lock) write_ending({.cause = Ending::Cause::crash});
}

void EventLog::give_up(std::string_view cause) {
  const UnfailingAllocation unfailing("while the run was recorded");
  const std::lock_guard lock(mutex_);
  if (is_over_) return;
  write_ending({.cause = Ending::Cause::refusal, .detail = std::string(cause)});
  has_failed_ = true;
  std::fprintf(stderr,
               "vm: the rest of this run cannot be recorded: %s.\n    It goes on, and a replay of %s will stop here.\n",
               printable(cause).c_str(), printable(name_).c_str());
}

void EventLog::move_to(OpenFile other) {
  const std::lock_guard lock(mutex_);
  if (!is_over_) note_error(writer_.move_to(std::move(other)));
}

}  // namespace vm::replay
