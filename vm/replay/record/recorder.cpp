#include "replay/record/recorder.hpp"

#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <thread>
#include <utility>

#include "base/os/native_thread.hpp"
#include "replay/branching.hpp"
#include "runtime/runtime.hpp"
#include "runtime/scheduler.hpp"

namespace vm::replay {
namespace {

// Only the thread that has the turn knows its ticks, and it is running only then.
bool has_turn() { return current_thread_takes_turns() && Thread::current().is_running(); }

}  // namespace

Recorder::Recorder(const RunHeader& header, VmEvents& events)
    : turns_(log_, events), heap_(log_, events), calls_(log_, turns_, events), process_(getpid()) {
  log_.add_in_place(EventKind::header, header.encoded());
  log_.flush();
  listen_to(events);
  on_exit(
      [](int status, void* /*unused*/) {
        if (exists()) get().finish_at_exit(status);
      },
      nullptr);
}

// Only a start that fails comes here.
Recorder::~Recorder() { file_.discard(); }

void Recorder::listen_to(VmEvents& events) {
  events.program_found.listen([this] {
    if (!is_kept_only_on_failure_) decide_on_file(true);
  });
  // The VM is never destroyed once a thread has run.
  events.turn_begins.listen([this] {
    if (!std::exchange(has_run_begun_, true) && !options().exploration.is_on) start_flushing();
  });
  events.start_failed.listen([this] { decide_on_file(false); });
  events.exit_called.listen([this](int status) { end(Ending::Cause::exit, status); });
  events.process_is_left.listen([this](int status) { end(Ending::Cause::exit, status); });
  events.deadlocked.listen([this](int status) { end(Ending::Cause::deadlock, status); });
  events.run_ends.listen([this] { has_run_ended_ = true; });
  events.crashed.listen([this] { end_after_crash(); });
}

// Without this thread, the recording of a run that is killed only ends a little earlier.
void Recorder::start_flushing() {
  const auto flush_often = [](void* log) -> void* {
    constexpr std::chrono::milliseconds interval{20};
    pthread_setname_np(pthread_self(), "recorder");
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    for (;; static_cast<EventLog*>(log)->flush()) std::this_thread::sleep_for(interval);
  };
  if (start_native_thread(Thread::native_stack_reserve, flush_often, &log_) == 0) Runtime::get().threads.helpers++;
}

int64_t Recorder::number(int64_t own) {
  if (RecordedThread::current().is_outside) return own;
  const uint64_t difference = static_cast<uint64_t>(own) - static_cast<uint64_t>(std::exchange(last_number_, own));
  log_.add(EventKind::number, Encoder().signed_number(static_cast<int64_t>(difference)));
  return own;
}

std::string Recorder::text(const std::function<std::string()>& read) {
  std::string own = read();
  if (!RecordedThread::current().is_outside) log_.add(EventKind::text, {}, own);
  return own;
}

void Recorder::decide_on_file(bool is_kept) {
  const std::lock_guard lock(file_mutex_);
  if (!is_branch_) is_kept ? file_.keep() : file_.discard();
}

// The stock launcher calls System.exit if it cannot load the main class.
void Recorder::end(Ending::Cause cause, int status, const std::string& report) {
  if (getpid() != process_) return;
  if (has_turn()) log_.note_ticks();
  calls_.c_output.flush();
  log_.end({.cause = cause, .status = status, .detail = report});
  decide_on_file(status == 0 ? !is_kept_only_on_failure_ : vm_events().has_found_program());
}

// A frame that has faulted in generated code does not say how far it had come.
void Recorder::end_after_crash() {
  if (getpid() != process_) return;
  if (has_turn() && Thread::current().anchor.state == FrameState::native) log_.note_ticks();
  log_.end_after_crash();
  decide_on_file(true);
}

// As with a trace, a run does not succeed if the file that was asked for is incomplete.
void Recorder::finish_at_exit(int status) {
  if (getpid() != process_) return;
  end(has_run_ended_ ? Ending::Cause::returned : Ending::Cause::exit, status);
  if (status == 0 && log_.has_failed() && !is_kept_only_on_failure_ && !file_.name().empty()) leave_process(1);
}

void Recorder::continue_in(OpenFile file) {
  process_ = getpid();
  is_branch_ = true;
  log_.move_to(std::move(file));
}

void Recorder::stop() {
  is_branch_ = true;
  log_.abandon();
}

}  // namespace vm::replay

namespace vm {

void continue_recording_in(OpenFile file) { replay::Recorder::get().continue_in(std::move(file)); }

void end_recording(int status, const std::string& report) {
  replay::Recorder::get().end(replay::Ending::Cause::exit, status, report);
}

void stop_recording() {
  if (Recording::exists()) replay::Recorder::get().stop();
}

}  // namespace vm
