#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/os/control_group.hpp"
#include "base/settings/options.hpp"

namespace vm {

// How much of the machine the process may use. Its control group counts, unless the options say otherwise.
class MachineShare {
 public:
  explicit MachineShare(const Options& chosen);

  size_t memory() const;
  // It follows a change of the affinity or of the quota.
  int32_t processors();
  // Whether the control group leaves less than the machine has.
  bool is_limited_by_control_group();

 private:
  using Clock = std::chrono::steady_clock;

  int64_t processors_within_quota();

  int32_t chosen_processors_;
  std::optional<ControlGroup> group_;
  // Programs ask often, and the group's files are slow to read.
  std::atomic<int64_t> quota_ = INT64_MAX;
  std::atomic<Clock::time_point> quota_stale_at_;
};

}  // namespace vm
