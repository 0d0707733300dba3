#include "replay/explore/explorer.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <stdexcept>
#include <utility>

#include "base/format.hpp"
#include "base/os/native_thread.hpp"
#include "base/settings/options.hpp"
#include "codegen/code_cache.hpp"
#include "replay/branching.hpp"
#include "replay/explore/planner.hpp"
#include "replay/explore/report.hpp"
#include "replay/explore/search.hpp"
#include "replay/explore/warm_up.hpp"
#include "runtime/service_threads.hpp"

namespace vm::explore {
namespace {

constexpr int seconds_until_stuck = 30;
constexpr int stuck_status = 124;

OpenFile second_descriptor_for(int descriptor) { return OpenFile(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)); }

bool is_posted_within_second(sem_t& semaphore) {
  timespec deadline{};
  clock_gettime(CLOCK_MONOTONIC, &deadline);
  deadline.tv_sec++;
  return sem_clockwait(&semaphore, CLOCK_MONOTONIC, &deadline) == 0;
}

void send_output_to(const OpenFile& output, const OpenFile& errors) {
  const OpenFile nowhere(output ? -1 : open("/dev/null", O_WRONLY | O_CLOEXEC));
  dup2((output ? output : nowhere).descriptor(), STDOUT_FILENO);
  dup2((errors ? errors : nowhere).descriptor(), STDERR_FILENO);
}

bool has_new_live_descriptor(const std::vector<OpenDescriptor>& before) {
  return std::ranges::any_of(open_descriptors(), [&](const OpenDescriptor& now) {
    const auto is_same = [&](const OpenDescriptor& each) { return each.number == now.number && each.kind == now.kind; };
    return now.kind == OpenDescriptor::Kind::live && std::ranges::none_of(before, is_same);
  });
}

}  // namespace

Explorer::Explorer(Runtime& runtime)
    : runtime_(runtime), turns_(static_cast<Turns&>(*runtime.turns)), watch_(runtime.events), input_(runtime.events) {
  sem_init(&wants_snapshot_, 0, 0);
  sem_init(&may_begin_, 0, 0);
  Heap::get().roots.add(watch_);
  runtime.events.program_found.listen([this] { take_first_snapshot(); });
  listen_to_trials(runtime.events);
}

void Explorer::listen_to_trials(VmEvents& events) {
  const auto tell = [this](auto& topic, auto listener) {
    topic.listen([this, listener](auto&&... arguments) {
      if (trial_) listener(arguments...);
    });
  };
  tell(events.thread_starts, [this](Thread& child) {
    if (is_service_thread_object(child.java_object())) return;
    if (trial_->is_scout()) take_second_snapshot();
    trial_->note_start_of(child);
  });
  tell(events.turn_begins, [this] { trial_->note_turn_begins(); });
  tell(events.turn_ends, [this](Leaving reason) { trial_->note_turn_ends(reason); });
  tell(events.uncaught_exception, [this] { trial_->note_uncaught_exception(); });
  tell(events.exit_called, [this](int status) { trial_->note_exit(status); });
  tell(events.deadlocked, [this](int status) {
    trial_->note_failure(Ending::deadlock, status, "deadlock: every thread waits, and none can ever run again");
  });
  tell(events.start_failed, [this] { trial_->note_failure(Ending::not_started, 1, ""); });
  tell(events.run_ends, [this] { trial_->finish(); });
}

void Explorer::take_first_snapshot() {
  prepare_to_warm_up();
  std::fflush(nullptr);
  runtime_.threads.helpers++;
  const auto body = [](void* self) -> void* { _exit(static_cast<Explorer*>(self)->lead()); };
  if (const int error = start_native_thread(megabyte, body, this); error != 0) {
    _exit(report_breakdown(format("a thread cannot be started: {}", std::strerror(error))));
  }
  await_trial();
  first_descriptors_ = trial_->is_scout() ? open_descriptors() : std::vector<OpenDescriptor>();
}

void Explorer::take_second_snapshot() {
  prepare_to_warm_up();
  std::fflush(nullptr);
  sem_post(&wants_snapshot_);
  await_trial();
}

void Explorer::await_trial() {
  while (sem_wait(&may_begin_) != 0) {
  }
  turns_.renumber_tasks(new_ids_);
  if (plan_->is_shown) {
    continue_recording_in(second_descriptor_for(files_->recording.descriptor()));
  } else {
    stop_recording();
  }
  trial_.emplace(*plan_, *files_, turns_, watch_);
}

int Explorer::lead() {
  try {
    output_ = second_descriptor_for(STDOUT_FILENO);
    errors_ = second_descriptor_for(STDERR_FILENO);
    input_.replace();
    TrialPool pool(trial_body());
    const Result scout = pool.run_alone(Planner(0, options().exploration.budget).plan_scout());
    switch (scout.outcome.ending) {
      case Ending::searched: return scout.outcome.status;
      case Ending::is_too_late: return search_from_start(pool, false);
      case Ending::is_used_up: return search_from_start(pool, true);
      case Ending::not_started: return report_failed_start(scout);
      case Ending::passed: return report_single_thread();
      default: return report_failure(scout, nullptr, 0, {.schedules = 1, .notes = {}});
    }
  } catch (const std::exception& error) {
    return report_breakdown(error.what());
  }
}

TrialPool::Body Explorer::trial_body() {
  return [this](const FrozenProcess& process, const Plan& plan, const TrialFiles& files) {
    lead_trial(process, plan, files);
  };
}

void Explorer::lead_trial(const FrozenProcess& process, const Plan& plan, const TrialFiles& files) {
  send_output_to(files.output, files.errors);
  if (!CodeCache::get().heap().unshare()) throw std::runtime_error("the memory for its code cannot be mapped again");
  new_ids_ = process.thaw();
  plan_ = &plan;
  files_ = &files;
  sem_post(&may_begin_);

  uint64_t activity = 0;
  for (int idle_seconds = 0; !is_posted_within_second(wants_snapshot_);) {
    if (!trial_) continue;
    idle_seconds = std::exchange(activity, trial_->activity()) == trial_->activity() ? idle_seconds + 1 : 0;
    if (idle_seconds < seconds_until_stuck) continue;
    alarm(seconds_until_stuck);  // In case what follows hangs too.
    trial_->note_failure(Ending::stuck, stuck_status,
                         format("it has been blocked for {} s in native code, or on input", seconds_until_stuck));
    trial_->finish();
  }
  _exit(search_as_scout(files).write_to(files.outcome) ? 0 : 1);
}

// It joins the command's process group again, so that the terminal can stop it and it may write there.
Outcome Explorer::search_as_scout(const TrialFiles& own) {
  if (has_new_live_descriptor(first_descriptors_)) return {Ending::is_too_late};
  setpgid(0, getpgid(getppid()));
  send_output_to(output_, errors_);
  TrialPool pool(trial_body());
  const std::optional<int> status = search_from_first_thread(pool, own);
  return status ? Outcome{Ending::searched, *status} : Outcome{Ending::is_used_up};
}

}  // namespace vm::explore
