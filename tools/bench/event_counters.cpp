#include "event_counters.hpp"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace vm::bench {
namespace {

constexpr Event hardware[] = {
    {"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {"branch_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
};

// The counter is disabled in this process. A child inherits it, and the child's exec enables it.
int open_event(const Event& event) {
  perf_event_attr wishes{};
  wishes.size = sizeof wishes;
  wishes.type = event.type;
  wishes.config = event.config;
  wishes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  wishes.disabled = wishes.inherit = wishes.enable_on_exec = 1;
  wishes.exclude_kernel = wishes.exclude_hv = 1;
  return static_cast<int>(syscall(SYS_perf_event_open, &wishes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
}

std::string refusal_for(int error) {
  switch (error) {
    case EACCES:
    case EPERM: return "the kernel does not allow them (see kernel.perf_event_paranoid, or the container's rules)";
    case ENOENT:
    case ENODEV:
    case ENOSYS:
    case EOPNOTSUPP: return "the kernel offers none, as in most virtual machines";
    default: return strerror(error);
  }
}

}  // namespace

std::span<const Event> hardware_events() { return hardware; }

EventCounters::EventCounters(std::span<const Event> events) {
  for (const Event& event : events) {
    const int descriptor = open_event(event);
    if (descriptor < 0) {
      refusal_ = refusal_for(errno);
      return;
    }
    descriptors_.push_back(descriptor);
  }
}

EventCounters::~EventCounters() {
  for (const int descriptor : descriptors_) close(descriptor);
}

std::vector<double> EventCounters::read() const {
  if (!refusal_.empty()) return {};
  std::vector<double> counts;
  for (const int descriptor : descriptors_) {
    struct {
      uint64_t count, time_enabled, time_running;
    } reading{};
    if (::read(descriptor, &reading, sizeof reading) != sizeof reading || reading.time_running == 0) return {};
    // With more events than the processor has counters, each runs for a share of the time.
    const double share = static_cast<double>(reading.time_running) / static_cast<double>(reading.time_enabled);
    counts.push_back(static_cast<double>(reading.count) / share);
  }
  return counts;
}

}  // namespace vm::bench
