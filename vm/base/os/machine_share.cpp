#include "base/os/machine_share.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <limits>

#include "base/immortal.hpp"
#include "base/memory/memory.hpp"
#include "base/os/control_group.hpp"
#include "base/settings/options.hpp"

namespace vm {
namespace {

size_t physical_memory() { return static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * page_size(); }

int64_t allowed_processors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
}

// Programs ask often, and the files are slow to read.
int64_t processor_quota() {
  using Clock = std::chrono::steady_clock;
  static std::atomic<int64_t> quota = std::numeric_limits<int64_t>::max();
  static std::atomic<Clock::time_point> stale_at;
  if (const auto now = Clock::now(); options().container_support && now >= stale_at.load()) {
    quota = immortal<ControlGroup>().processor_limit().value_or(std::numeric_limits<int64_t>::max());
    stale_at = now + std::chrono::milliseconds(100);
  }
  return quota;
}

}  // namespace

size_t available_memory() {
  if (!options().container_support) return physical_memory();
  return std::min(physical_memory(), immortal<ControlGroup>().memory_limit().value_or(SIZE_MAX));
}

int32_t available_processors() {
  if (options().processor_count > 0) return options().processor_count;
  return static_cast<int32_t>(std::min(allowed_processors(), processor_quota()));
}

bool is_limited_by_control_group() {
  return available_memory() < physical_memory() ||
         std::min(allowed_processors(), processor_quota()) < sysconf(_SC_NPROCESSORS_ONLN);
}

}  // namespace vm
