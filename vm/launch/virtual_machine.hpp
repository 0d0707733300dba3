#pragma once

#include <memory>
#include <optional>

#include "base/cache/startup_cache.hpp"
#include "base/settings/settings.hpp"
#include "codegen/code_cache.hpp"
#include "debug/target/agent.hpp"
#include "heap/heap.hpp"
#include "interp/interpreter.hpp"
#include "jdk/class_library.hpp"
#include "launch/flags/hotspot_flag_table.hpp"
#include "loader/loader.hpp"
#include "object/metadata.hpp"
#include "opto/compiler.hpp"
#include "replay/explore/exploration.hpp"
#include "replay/play/replayer.hpp"
#include "replay/record/recorder.hpp"
#include "runtime/runtime.hpp"
#include "service/attach/attaching.hpp"
#include "service/heap/heap_dumps.hpp"
#include "trace/tracing.hpp"

namespace vm {

// The whole VM. Its parts are built in the order of the members, which is that of the layers. Each registers itself
// with the lower parts that it is given.
class VirtualMachine {
 public:
  using ExitHook = void (*)(int status);

  // Builds the parts, and boots the class library with the calling thread as "main", which is left safe.
  // False if the library failed, which has been reported. Throws std::runtime_error with a message for the user, or
  // std::bad_alloc.
  // `recording` is for a replay.
  static bool start(Options chosen, ExitHook exit_hook, replay::EventReader* recording);

 private:
  using DebugLink = std::optional<debugger::Link>;

  VirtualMachine(Options chosen, ExitHook exit_hook, StartTime start_time, replay::EventReader* recording,
                 DebugLink link);

  static void follow(const Options& leader, debugger::Link link, OpenFile recording);

  std::unique_ptr<replay::Recorder> make_recorder();
  RunningVm describe_for_flags() const;
  LaunchFacts launch_facts(ExitHook exit_hook, StartTime start_time) const;
  bool boot();
  bool boot_on_main_thread();

  Settings settings_;
  StartupCache cache_;
  CodeCache code_cache_;
  Metadata metadata_;
  Heap heap_;
  Runtime runtime_;
  Loader loader_;
  Interpreter interpreter_;
  Compiler compiler_;
  const RunningVm as_started_;
  ClassLibrary class_library_;
  const std::unique_ptr<replay::Recorder> recorder_;  // At most one of these two is not null.
  const std::unique_ptr<replay::Replayer> replayer_;
  const std::unique_ptr<debugger::Agent> agent_;  // Null without the debugger.
  Tracing tracing_;
  Exploration exploration_;
  HeapDumps heap_dumps_;
  Attaching attaching_;
};

}  // namespace vm
