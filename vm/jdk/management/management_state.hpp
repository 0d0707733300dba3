#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

#include "jdk/management/flags.hpp"
#include "object/object.hpp"
#include "runtime/event.hpp"

namespace vm {

// A global root for each generation's bean, made when it is first asked for.
using BeanRoots = std::array<std::atomic<Ref*>, 2>;

// A limit on a pool's usage, with the library's Sensor that is told when it is passed.
struct UsageThreshold {
  std::atomic<Ref*> sensor = nullptr;
  std::atomic<int64_t> bytes = 0;  // 0 is none.
  bool is_exceeded = false;        // Used by the notification thread alone.
};

// What the notification thread is to deliver. The arrays are indexed by generation.
struct MemoryNotices {
  UsageThreshold of_old_usage;
  std::array<UsageThreshold, 2> after_collection;
  std::array<std::atomic<bool>, 2> has_listeners{};
  std::atomic<bool> has_thread = false;
  Event work;
};

// What the management beans keep in the VM.
struct ManagementState {
  BeanRoots pools{};
  BeanRoots collectors{};
  MemoryNotices notices;
  std::mutex flags_mutex;
  std::vector<ManagedFlag> changed_flags;  // Each name once.
  // Measuring costs nothing until it is asked for, so these only tell the library whether to ask.
  std::atomic<bool> measures_cpu_time = true;
  std::atomic<bool> measures_allocation = true;
};

}  // namespace vm
