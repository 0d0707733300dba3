#include "launch/options/explore_option_rows.hpp"

#include <algorithm>
#include <limits>
#include <string_view>

#include "base/format.hpp"
#include "base/settings/option_error.hpp"
#include "base/text/printable.hpp"
#include "launch/options/trace_option_rows.hpp"

namespace vm {
namespace {

// A virtual thread must be one that the explorer can switch to by itself, so it gets no carrier.
void start_exploring(Options& chosen, const OptionUse& /*use*/) {
  chosen.exploration.is_on = true;
  chosen.has_continuations = false;
}

void set_schedule_count(Options& chosen, const OptionUse& use) {
  chosen.exploration.schedules = positive_number(use, std::numeric_limits<int64_t>::max(), "the number of schedules");
  chosen.exploration.given = use.word;
}

void set_job_count(Options& chosen, const OptionUse& use) {
  constexpr uint64_t most_jobs = 256;
  chosen.exploration.jobs = positive_number(use, most_jobs, "the number of jobs");
  chosen.exploration.given = use.word;
}

void set_longest_stall(Options& chosen, const OptionUse& use) {
  constexpr uint64_t day = uint64_t{24} * 60 * 60 * 1000;
  chosen.exploration.longest_stall = use.value == "0" ? 0 : positive_number(use, day, "the milliseconds, unless 0,");
  chosen.exploration.given = use.word;
}

constexpr OptionRow explore_rows[] = {
    {"--exploring", OptionValue::none, start_exploring},
    {"--schedules", OptionValue::required, set_schedule_count, "N"},
    {"--jobs", OptionValue::required, set_job_count, "N"},
    {"--max-stall", OptionValue::required, set_longest_stall, "MS"},
};

bool is_for_one_run(std::string_view word) {
  const auto names = [word](const OptionRow& row) { return word.starts_with(row.name); };
  if (word.starts_with("--max-bytecodes")) return false;
  return std::ranges::any_of(trace_option_rows(), names) || word.starts_with("--record-on-failure") ||
         word == "--perf-map";
}

}  // namespace

std::span<const OptionRow> explore_option_rows() { return explore_rows; }

void complete_explore_options(Options& chosen) {
  ExploreOptions& exploration = chosen.exploration;
  if (!exploration.is_on) {
    if (exploration.given.empty()) return;
    throw OptionError(format("{} is an option of `vm explore`.\n    Use that command, or leave the option out.",
                             printable(exploration.given)));
  }
  for (const std::string& word : chosen.arguments) {
    if (word == "--clock=real" || word == "--schedule=os") {
      throw OptionError(format("{}: `vm explore` keeps the time and the schedule itself.\n    Leave it out.", word));
    }
    if (is_for_one_run(word)) {
      throw OptionError(
          format("{} is for one run, and `vm explore` makes many.\n    Leave it out. `vm replay` can trace the one "
                 "that fails.",
                 printable(word)));
    }
  }
  // The explorer counts for itself, and only the interpreter has switch points.
  exploration.budget = chosen.trace.budget;
  chosen.trace = {};
  chosen.compiler.is_enabled = false;
  chosen.deterministic = true;
  chosen.schedule.has_clock = true;
  chosen.schedule.time_follows_ticks = true;
}

}  // namespace vm
