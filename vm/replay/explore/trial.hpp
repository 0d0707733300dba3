#pragma once

#include <cstdint>
#include <string>

#include "replay/explore/guide.hpp"
#include "replay/explore/outcome.hpp"
#include "replay/explore/plan.hpp"
#include "replay/explore/site_watch.hpp"
#include "replay/explore/trial_pool.hpp"

namespace vm::explore {

// One schedule, in the copy of the process that runs it. It finds out how the run ends, and then ends the process.
class Trial {
 public:
  // By the thread that has the turn, as all these are but the last two.
  Trial(const Plan& plan, const TrialFiles& files, Turns& turns, SiteWatch& watch);

  bool is_scout() const { return plan_.races == nullptr; }
  uint64_t activity() const { return guide_.activity(); }

  void note_start_of(const Thread& child);
  void note_turn_begins() { guide_.note_turn_begins(); }
  void note_turn_ends(Leaving reason);
  void note_uncaught_exception();
  void note_exit(int status);
  // Only the first failure counts.
  void note_failure(Ending ending, int status, std::string summary);
  [[noreturn]] void finish();

 private:
  [[noreturn]] void end_for_budget();

  const Plan& plan_;
  const TrialFiles& files_;
  SiteWatch& watch_;
  Outcome outcome_;
  Guide guide_;
  const Thread* failed_thread_ = nullptr;  // The run ends with it.
};

}  // namespace vm::explore
