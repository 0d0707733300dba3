#pragma once

#include <functional>
#include <map>
#include <vector>

#include "debug/protocol/position.hpp"
#include "debug/values/run_thread.hpp"
#include "runtime/frames.hpp"

namespace vm::debugger {

// A run that stands still. It is read by a running thread, which need not be one of these.
struct StoppedRun {
  // These four throw BadCommand.
  void require_running() const;
  const RunThread& thread(uint32_t number) const;
  std::vector<Frame> visible_frames(uint32_t thread_number) const;
  Frame frame(FrameId id) const;

  const std::map<uint32_t, const RunThread*>& threads;  // Those that have had a turn and have not ended, by number.
  uint32_t current;                                     // The one that has the turn, or 0 once the run has ended.
  bool has_threads;                                     // After the end, only if that was a deadlock.
  Ref exception;                                        // That is being thrown, or null.
  // Null unless the id has been given out, and its object is there at this point of the run.
  std::function<Ref(uint64_t)> object_with_id;
};

// The library's hidden methods, such as those of lambda forms, show only if they are in scope.
bool is_visible(const Frame& frame);
MethodName name_of(const Method& method);
bool has_name(const Method& method, const MethodName& name);

}  // namespace vm::debugger
