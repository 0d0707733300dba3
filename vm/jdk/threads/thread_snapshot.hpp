#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/backtrace.hpp"
#include "runtime/frames.hpp"
#include "runtime/thread.hpp"

namespace vm {

inline bool is_parked(JavaStatus status) { return status == JavaStatus::parked || status == JavaStatus::timed_parked; }

struct HeldMonitor {
  Handle object;
  int32_t depth;  // The frame that took it, the newest being 0; -1 if none did, or it is not among those recorded.
};

// A thread at one instant. Its handles, and others that keep the frames' classes alive, are in the caller's scope.
struct ThreadSnapshot {
  int64_t id() const;
  std::string name() const;

  Handle object;
  JavaStatus status;
  bool is_suspended;
  bool is_in_native;
  uint64_t blocked_count;
  uint64_t waited_count;
  WaitTime::Clock::duration blocked_time;
  WaitTime::Clock::duration waited_time;
  Handle blocker;  // The monitor it wants or waits on, or what it is parked for.
  Handle blocker_owner;
  std::vector<BacktraceEntry> frames;
  std::vector<HeldMonitor> monitors;  // The newest first.
  std::vector<Handle> synchronizers;
  Handle carrier;                       // Of a virtual thread that is mounted.
  std::vector<ThreadSnapshot> carried;  // The one that is mounted on this thread, if any.
};

inline constexpr size_t all_frames = SIZE_MAX;

struct SnapshotWish {
  size_t max_frames = 0;
  bool with_synchronizers = false;  // Costs a walk over the heap.
  Handle only = {};                 // A Thread[]; null for all platform threads.
  bool with_virtual = false;        // Besides those. It too costs such a walk.
};

std::vector<ThreadSnapshot> snapshot_threads(const SnapshotWish& wish);
// With all its frames. Nothing if it is not alive.
std::optional<ThreadSnapshot> snapshot_thread(Handle thread_object);
// The newest first, with the depths of the frames that the view has.
std::vector<HeldMonitor> held_monitors(const StackView& stack, size_t max_frames = all_frames);
// A lock that such a frame took passes to its caller.
void drop_hidden_frames(ThreadSnapshot& snapshot);

// Alive, and with a Thread object that has been constructed.
bool is_visible_to_java(const Thread& thread);
// That, and not virtual: one that lists of threads show.
bool is_platform_thread(const Thread& thread);

}  // namespace vm
