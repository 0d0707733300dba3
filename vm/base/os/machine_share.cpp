#include "base/os/machine_share.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>

#include "base/memory/memory.hpp"

namespace vm {
namespace {

size_t physical_memory() { return static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * page_size(); }

int64_t allowed_processors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
}

}  // namespace

MachineShare::MachineShare(const Options& chosen) : chosen_processors_(chosen.processor_count) {
  if (chosen.container_support) group_.emplace();
}

size_t MachineShare::memory() const {
  return std::min(physical_memory(), group_ ? group_->memory_limit().value_or(SIZE_MAX) : SIZE_MAX);
}

int32_t MachineShare::processors() {
  return chosen_processors_ > 0 ? chosen_processors_ : static_cast<int32_t>(processors_within_quota());
}

bool MachineShare::is_limited_by_control_group() {
  return memory() < physical_memory() || processors_within_quota() < sysconf(_SC_NPROCESSORS_ONLN);
}

int64_t MachineShare::processors_within_quota() {
  if (const auto now = Clock::now(); group_ && now >= quota_stale_at_.load()) {
    quota_ = group_->processor_limit().value_or(INT64_MAX);
    quota_stale_at_ = now + std::chrono::milliseconds(100);
  }
  return std::min(allowed_processors(), quota_.load());
}

}  // namespace vm
