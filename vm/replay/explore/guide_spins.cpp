// The part of Guide that finds the threads which spin.
#include <algorithm>
#include <bit>
#include <utility>

#include "replay/explore/guide.hpp"

namespace vm::explore {
namespace {

// By the outcome's length. A probe costs as much as some 30,000 ticks.
constexpr uint64_t first_probe_interval = 20'000;
constexpr uint64_t longest_probe_interval = 1'000'000;

}  // namespace

// A thread that was spinning is looked at from its first bytecode, which shows whether it has done anything else.
void Guide::plan_first_probe() {
  probe_.reset();
  probe_interval_ = first_probe_interval;
  next_probe_ = outcome_.length + probe_interval_;
  if (current_->idle_at) probe_.emplace(probes_++);
}

// A thread that keeps yielding would never run for long enough to be probed.
bool Guide::is_yield_probed() {
  constexpr uint64_t length_of_yield = 100;
  constexpr uint64_t first_probed_yield = 32;
  outcome_.length += length_of_yield;
  if (!probe_ && ++current_->yields >= first_probed_yield && std::has_single_bit(current_->yields))
    probe_.emplace(probes_++);
  return probe_.has_value();
}

// At the end of each slice, which is one bytecode long during a probe.
bool Guide::has_stopped_working(const Rivals& rivals) {
  if (!probe_ && outcome_.length < next_probe_) return false;
  std::optional<SpinProbe::Verdict> verdict = SpinProbe::Verdict::works;
  if (!current_->is_in_vm_work && (!rivals.ready.empty() || !rivals.timers.empty())) {
    verdict = (probe_ ? *probe_ : probe_.emplace(probes_++)).look(rivals.now);
    if (!verdict) return false;
  }
  probe_.reset();
  probe_interval_ = std::min(4 * probe_interval_, longest_probe_interval);
  next_probe_ = outcome_.length + probe_interval_;
  const bool spins = verdict == SpinProbe::Verdict::spins;
  if (spins) current_->yields = 0;
  if (!spins || !current_->idle_at) changes_++;
  current_->idle_at = spins ? std::optional(changes_) : std::nullopt;
  return verdict != SpinProbe::Verdict::works;
}

// If every ready thread spins, nothing changes before the next timer ends. With no timer, the budget will run out.
Turn* Guide::give_way(const Rivals& rivals) {
  const auto is_idle = [&](const Turn* turn) { return strand_of(*turn).idle_at == changes_; };
  list_candidates(rivals);
  if (current_->idle_at && std::ranges::all_of(rivals.ready, is_idle)) {
    candidates_.clear();
    runners_.clear();
    if (rivals.may_skip_time && !rivals.timers.empty()) add_candidate(*rivals.timers.begin()->second);
  }
  if (!candidates_.empty()) return ask_strategy(Moment::gives_way);
  if (std::exchange(current_->idle_at, std::nullopt)) next_probe_ = outcome_.length + longest_probe_interval;
  return nullptr;
}

}  // namespace vm::explore
