#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace vm::bench {

// A type and a config of perf_event_open.
struct Event {
  const char* name;
  uint32_t type;
  uint64_t config;
};

// Cycles, instructions and branch misses, in that order.
std::span<const Event> hardware_events();

// Counts events in user mode, in the programs that this process starts while it exists.
class EventCounters {
 public:
  explicit EventCounters(std::span<const Event> events);
  EventCounters(const EventCounters&) = delete;
  EventCounters& operator=(const EventCounters&) = delete;
  ~EventCounters();

  // Why the kernel refused. Empty if it did not.
  const std::string& refusal() const { return refusal_; }
  // A count for each event; none if any could not be counted.
  std::vector<double> read() const;

 private:
  std::vector<int> descriptors_;
  std::string refusal_;
};

}  // namespace vm::bench
