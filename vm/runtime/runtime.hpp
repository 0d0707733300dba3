#pragma once

#include <atomic>
#include <memory>

#include "base/part.hpp"
#include "heap/heap.hpp"
#include "runtime/critical_regions.hpp"
#include "runtime/exception_caches.hpp"
#include "runtime/frame_kind.hpp"
#include "runtime/intern_table.hpp"
#include "runtime/monitor_table.hpp"
#include "runtime/pending_references.hpp"
#include "runtime/safepoint.hpp"
#include "runtime/service_threads.hpp"
#include "runtime/thread_list.hpp"
#include "runtime/vm_events.hpp"

namespace vm {

class TurnKeeper;

// The runtime layer's state. It gives the heap its mutators, and most of its roots.
class Runtime : public Part<Runtime>, private Mutators {
 public:
  explicit Runtime(Heap& heap);
  ~Runtime();

  VmEvents events;
  FrameKinds frame_kinds;
  // How often all frames have been told to leave some code or streams. Frozen ones catch up when they are thawed.
  std::atomic<uint32_t> frame_changes = 0;

  ThreadList threads;
  Safepoint safepoint{threads};
  CriticalRegions critical_regions;
  Lockstep service_threads;
  std::unique_ptr<TurnKeeper> turns;  // Null unless threads take turns. A replay puts its own here.

  MonitorTable monitors;
  InternTable strings;
  PendingReferences pending_references;
  ExceptionCaches exception_caches{events};
  // Null until prepare_exceptions().
  const Ref* spare_out_of_memory_error = nullptr;

 private:
  bool stop_to_collect(std::chrono::milliseconds patience, const std::function<void()>& collect) override;
  void for_each_allocation_buffer(const std::function<void(AllocationBuffer&)>& visit) override;
  TimePoint now() override { return program_time(); }
};

}  // namespace vm
