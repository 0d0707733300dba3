#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/os/open_file.hpp"
#include "replay/explore/race_sites.hpp"
#include "replay/explore/schedule.hpp"
#include "replay/explore/strategy.hpp"

namespace vm::explore {

enum class Ending : uint32_t {
  passed,
  // The failures.
  uncaught_exception,
  exit_status,
  deadlock,
  budget,
  stuck,
  crash,
  // These say nothing of a schedule.
  not_started,
  broken,       // The explorer could not go on. The summary has the cause.
  searched,     // The scout has done the search itself, with that status.
  is_too_late,  // The scout has a socket or the like open, which its copies would share.
  is_used_up,   // Its copies have changed something outside the process that it had made.
};

// What a trial tells the process that it was copied from.
struct Outcome {
  bool has_failed() const { return ending >= Ending::uncaught_exception && ending <= Ending::crash; }
  bool fails_like(const Outcome& other) const {
    return ending == other.ending && status == other.status && exception == other.exception;
  }

  bool write_to(const OpenFile& file) const;
  // Nothing unless a whole one has been written there.
  static std::optional<Outcome> read_from(const OpenFile& file);

  Ending ending = Ending::passed;
  int status = 0;
  std::string exception = {};  // Its class.
  std::string summary = {};    // One line, which is safe to print.
  uint64_t ticks = 0;
  uint64_t length = 0;  // The ticks, with fewer for the VM's work, and some more for each switch.
  uint64_t switch_points = 0;
  uint64_t hurried_timers = 0;
  uint64_t longest_busy_timer = 0;  // In nanoseconds, of those that ended after threads had been busy for a while.

  Schedule schedule = {};
  std::vector<std::string> switches = {};  // If it is shown, how each stint but the last has ended.
  std::vector<SiteVisit> races = {};
  std::vector<PlaceVisit> places = {};            // The last visit to each.
  std::vector<PlaceVisit> contested_places = {};  // The last at which another thread could have run.
  std::string work = {};                          // For warm_up().
};

std::string exit_summary(int status);

}  // namespace vm::explore
