#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

#include "replay/format/chunks.hpp"
#include "replay/format/events.hpp"

namespace vm::replay {

// Takes a run's events, and gets them to the file soon enough that little is lost if the process is killed.
class EventLog {
 public:
  // `name` is for messages.
  EventLog(OpenFile file, std::string name) : writer_(std::move(file)), name_(std::move(name)) {}

  // These are for the thread that has the turn, running. The first takes its ticks, and the second the last ones noted.
  void add(EventKind kind, const Encoder& fields = {}, std::string_view rest = {});
  void add_in_place(EventKind kind, const Encoder& fields = {}, std::string_view rest = {});
  uint64_t note_ticks();
  void add_turn(const TurnEvent& turn);
  // So that a replay gets as far as what the user has seen. A flood of output is left to flush().
  void flush_for_output();

  // These are for any thread. Nothing is added after an ending.
  void flush();
  void end(Ending ending);
  void end_after_crash();
  // Tells the user, and ends the recording.
  void give_up(std::string_view cause);
  bool has_failed() const { return has_failed_; }
  const OpenFile& file() const { return writer_.file(); }

  // For a forked process.
  void move_to(OpenFile other);
  void abandon() { is_over_ = is_shut_ = true; }

 private:
  using Clock = std::chrono::steady_clock;

  void append(EventKind kind, std::string_view fields, std::string_view rest);
  // These need `writing_`.
  void write_pending();
  void write_ending(Ending ending);
  void note_error(int error);

  // Compression takes long, so another thread does most of it, with only this lock. It is taken before the next.
  std::timed_mutex writing_;
  ChunkWriter writer_;
  Encoder written_;
  bool is_shut_ = false;
  const std::string name_;

  std::mutex mutex_;
  Encoder pending_;
  std::atomic<uint64_t> ticks_ = 0;
  uint64_t logged_ticks_ = 0;
  std::atomic<bool> is_over_ = false;
  std::atomic<bool> has_failed_ = false;
  const Clock::time_point start_ = Clock::now();
  Clock::time_point output_paid_until_;
};

}  // namespace vm::replay
