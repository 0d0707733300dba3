#pragma once

#include <semaphore.h>

#include <optional>
#include <vector>

#include "base/os/open_descriptors.hpp"
#include "replay/explore/site_watch.hpp"
#include "replay/explore/standard_input.hpp"
#include "replay/explore/trial.hpp"
#include "replay/explore/trial_pool.hpp"
#include "runtime/runtime.hpp"

namespace vm::explore {

// Takes the snapshots that trials start from.
//
// The first is taken once the VM has booted and found the program. Its one trial, the *scout*, runs until the program
// starts a thread, takes the second there, and searches. If the program has state outside the process by then, the
// scout gives up, and the search starts from the first snapshot.
//
// A thread of its own, the *leader*, freezes the process and copies it. In a copy it then watches over the trial.
class Explorer {
 public:
  explicit Explorer(Runtime& runtime);

 private:
  void listen_to_trials(VmEvents& events);

  // By a Java thread. They return in a copy, as its trial begins.
  void take_first_snapshot();
  void take_second_snapshot();
  void await_trial();

  // By the leader.
  int lead();
  [[noreturn]] void lead_trial(const FrozenProcess& process, const Plan& plan, const TrialFiles& files);
  Outcome search_as_scout(const TrialFiles& own);
  TrialPool::Body trial_body();

  Runtime& runtime_;
  Turns& turns_;
  SiteWatch watch_;
  StandardInput input_;
  OpenFile output_;  // The command's own two.
  OpenFile errors_;
  std::vector<OpenDescriptor> first_descriptors_;  // As the scout began.

  sem_t wants_snapshot_{};
  sem_t may_begin_{};
  // The leader leaves these three for the thread that waits for a trial.
  const Plan* plan_ = nullptr;
  const TrialFiles* files_ = nullptr;
  FrozenProcess::NewIds new_ids_;
  std::optional<Trial> trial_;
};

}  // namespace vm::explore
