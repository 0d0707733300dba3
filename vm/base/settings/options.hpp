#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/memory/memory.hpp"
#include "base/settings/compile_commands.hpp"
#include "base/settings/explore_options.hpp"
#include "base/settings/service_options.hpp"
#include "base/settings/trace_options.hpp"

namespace vm {

// One -ea or -da flag. An empty name means all classes; a package's name has no trailing dots.
struct AssertionRule {
  std::string name;  // Dotted.
  bool is_package = false;
  bool enabled = false;
};

enum class FlagOrigin { by_default, command_line, environment, flags_file };

// One of HotSpot's flags as the user set it. A switch has "true" or "false".
struct GivenFlag {
  std::string name;
  std::string value;
  FlagOrigin origin = FlagOrigin::command_line;
};

// What decides the heap's size where -Xmx and -Xms do not. The names are those of HotSpot's flags.
struct HeapErgonomics {
  size_t max_ram = 0;  // 0: the memory that is available.
  double max_ram_percentage = 25;
  double min_ram_percentage = 50;
  double initial_ram_percentage = 0;
  size_t size_limit = 0;  // 0: none.
  size_t min_heap = 0;
};

// What is done, in this order, before the first OutOfMemoryError is thrown.
struct OutOfMemoryActions {
  std::string commands;
  bool crashes = false;
  bool exits = false;
};

struct CompilerOptions {
  bool is_enabled = true;
  bool is_eager = false;         // -Xcomp: compile at the first call.
  bool is_blocking = false;      // -Xbatch: a thread waits for the code that it has asked for.
  int32_t compile_after = 3000;  // Profiled calls. A third as many come before those.
  bool is_threshold_given = false;
  size_t code_cache_size = 128 * megabyte;
  int32_t deopt_stress = 0;  // N: deoptimise at every Nth chance.
  bool checks_graphs = false;
  bool prints_compilation = false;
  std::vector<std::string> printed_assembly;  // Globs.
  std::vector<std::string> dumped_graphs;
  std::string graph_folder = ".";
  bool prints_compilation_columns = false;  // -XX:+PrintCompilation
  CompileCommands commands;
};

// What repeats from run to run, beyond what `deterministic` fixes.
struct ScheduleOptions {
  bool takes_turns() const { return has_clock && !leaves_threads_to_os; }

  bool has_clock = false;             // Each thread has a StepClock, and no tier shows in what the program can see.
  bool leaves_threads_to_os = false;  // --schedule=os
  bool time_follows_ticks = false;    // --clock=steps
  uint64_t seed = 0;
  bool has_drawn_seed = false;  // No option asked for the run to repeat, so it varies as a plain run does.
};

// docs/replay.md describes both.
struct RecordingOptions {
  bool records() const { return is_on() && !is_replayed; }
  bool is_on() const { return !file.empty() || is_in_memory; }

  std::string file;
  bool is_replayed = false;
  bool is_kept_only_on_failure = false;
  bool is_in_memory = false;  // The explorer's or the debugger's.
  // A replay of the debugger's, behind the run that the user started. It prints nothing, and its file may still grow.
  bool follows = false;
};

// What the command line asked of the VM. Set before the boot, and constant afterwards.
struct Options {
  bool may_be_forked() const { return exploration.is_on || recording.follows; }
  const std::string& java_home() const { return shown_jdk.empty() ? jdk : shown_jdk; }

  std::string jdk;                     // The home of the JDK in use, checked to be a supported release.
  std::string shown_jdk;               // For java.home: a JDK folder that stands for it, or what -Djava.home gave.
  int release = 0;                     // Its feature release.
  bool is_jdk_named = false;           // By --jdk or java.home, so that no other may take its place.
  std::vector<std::string> arguments;  // The VM's flags as given, for the management beans.
  std::vector<GivenFlag> flags;        // Each name once.
  std::vector<std::string> warnings;   // About options that are ignored. The boot prints them.
  // In order; the last of a name wins. The class path and the module options are here too.
  std::vector<std::pair<std::string, std::string>> properties;
  std::vector<std::string> boot_class_path;  // -Xbootclasspath/a
  std::vector<AssertionRule> assertions;
  bool system_assertions = false;

  size_t max_heap = 0;  // 0: as the ergonomics decide.
  size_t initial_heap = 0;
  HeapErgonomics ergonomics;
  OutOfMemoryActions on_out_of_memory;
  bool explicit_gc = true;
  size_t stack_size = megabyte;
  int32_t gc_threads = 0;  // 0: as the processors decide.
  uint32_t gc_stress = 0;  // N: collect, and verify the heap, at every Nth allocation.

  bool container_support = true;
  int32_t processor_count = -1;  // Below 1: those that are available.
  bool raises_file_limit = true;
  bool reduces_signal_usage = false;

  bool records_stack_traces = true;
  int32_t stack_trace_depth = 1024;  // 0: all frames.
  bool shows_hidden_frames = false;
  bool explains_null_pointers = true;
  bool has_continuations = true;  // False: each virtual thread is a thread of the system.

  bool fold = true;
  int32_t hot_after = 256;  // Runs of a block before its method is translated again.
  bool perf_map = false;
  bool uses_cache = true;
  uint32_t disabled_techniques = 0;  // A bit for each Technique.
  uint32_t hidden_cpu_features = 0;  // A bit for each CpuFeature.
  bool use_stack_maps = true;        // False: verify every class by type inference.
  bool enable_preview = false;
  bool finalization = true;
  bool deterministic = false;  // Fix what would differ between two runs.
  bool verbose_class = false;
  bool verbose_gc = false;
  std::string class_dump;  // The folder of --dump-classes.
  CompilerOptions compiler;
  ScheduleOptions schedule;
  RecordingOptions recording;
  ExploreOptions exploration;
  TraceOptions trace;
  ServiceOptions service;
};

// Those of the Settings part.
const Options& options();
// Whether a property whose name starts with one of these was given.
bool has_property(std::initializer_list<std::string_view> prefixes);
// By `vm run` or `java`, and not by an embedder.
bool is_under_launcher();

}  // namespace vm
