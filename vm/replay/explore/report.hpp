#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "replay/explore/trial_pool.hpp"

// What `vm explore` prints at its end. Each function returns the command's status.
namespace vm::explore {

// How much a search has tried.
struct Tally {
  double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(); }

  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  uint64_t schedules = 0;
  uint64_t switch_points = 0;
  uint64_t race_sites = 0;
  std::vector<std::string> notes;  // Sentences.
};

// `earlier` has what the program printed before the snapshot, if anything. The trial was shown, and is the last
// counted. Before it was reduced it had `found_switches`.
int report_failure(const Result& trial, const TrialFiles* earlier, size_t found_switches, const Tally& tally);
int report_success(const Tally& tally);
int report_single_thread();
// The program's own messages say why.
int report_failed_start(const Result& trial);
int report_breakdown(const std::string& cause);

}  // namespace vm::explore
