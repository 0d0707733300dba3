#pragma once

#include <sys/types.h>

#include <atomic>
#include <mutex>

#include "base/os/open_descriptors.hpp"
#include "replay/format/run_header.hpp"
#include "replay/record/call_log.hpp"
#include "replay/record/event_log.hpp"
#include "replay/record/heap_log.hpp"
#include "replay/record/memory_log.hpp"
#include "replay/record/recording_file.hpp"
#include "replay/record/turn_log.hpp"
#include "runtime/recording.hpp"

namespace vm::replay {

// The part that records a run.
class Recorder final : public Recording {
 public:
  // Throws std::runtime_error with a message for the user.
  Recorder(const RunHeader& header, VmEvents& events);
  ~Recorder();
  static Recorder& get() { return static_cast<Recorder&>(Recording::get()); }

  int64_t number(int64_t own) override;
  std::string text(const std::function<std::string()>& read) override;
  bool throws_for_native(Klass* klass, std::string_view message) override {
    return calls_.throws_for_native(klass, message);
  }
  void give_up(std::string_view cause) override { log_.give_up(cause); }

  // For branching.hpp. Either leaves the file that the option names to the parent process.
  void continue_in(OpenFile file);
  void stop();
  void end(Ending::Cause cause, int status, const std::string& report = {});

  // For a replay that follows this run.
  void flush() { log_.flush(); }
  const OpenFile& file() const { return log_.file(); }

 private:
  void listen_to(VmEvents& events);
  void start_flushing();
  void end_after_crash();
  void decide_on_file(bool is_kept);
  void finish_at_exit(int status);

  const bool is_kept_only_on_failure_ = options().recording.is_kept_only_on_failure;
  RecordingFile file_{options().recording.file};
  std::mutex file_mutex_;
  EventLog log_{options().recording.is_in_memory ? new_memory_file() : file_.create(),
                file_.name().empty() ? "in memory" : file_.name()};
  TurnLog turns_;
  HeapLog heap_;
  MemoryLog memory_{log_};
  CallLog calls_;
  int64_t last_number_ = 0;
  pid_t process_;  // A process that native code forks must leave the recording alone.
  bool is_branch_ = false;
  bool has_run_begun_ = false;
  std::atomic<bool> has_run_ended_ = false;
};

}  // namespace vm::replay
