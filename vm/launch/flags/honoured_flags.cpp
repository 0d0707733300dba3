// The part of the table of HotSpot's flags that this VM acts on.
#include <algorithm>
#include <limits>

#include "base/format.hpp"
#include "base/settings/techniques.hpp"
#include "base/symbol.hpp"
#include "launch/flags/hotspot_flag_table.hpp"
#include "launch/flags/hotspot_flags.hpp"
#include "launch/options/trace_option_rows.hpp"

namespace vm {
namespace {

bool is_on(const OptionUse& use) { return use.value == "true"; }

int32_t whole_number(const OptionUse& use, int32_t lowest = std::numeric_limits<int32_t>::min(),
                     int32_t highest = std::numeric_limits<int32_t>::max()) {
  const bool is_negative = use.value.starts_with('-');
  if (const auto size = size_in(std::string_view(use.value).substr(is_negative ? 1 : 0)); size && *size <= UINT32_MAX) {
    const int64_t number = static_cast<int64_t>(*size) * (is_negative ? -1 : 1);
    if (number >= lowest && number <= highest) return static_cast<int32_t>(number);
  }
  reject(use, "the flag cannot have this value", format("Give a whole number from {} to {}", lowest, highest));
}

template <bool Options::*member, bool when_on = true>
void switch_option(Options& chosen, const OptionUse& use) {
  chosen.*member = is_on(use) == when_on;
}

template <bool OutOfMemoryActions::*member>
void switch_action(Options& chosen, const OptionUse& use) {
  chosen.on_out_of_memory.*member = is_on(use);
}

void note_commands(Options& chosen, const OptionUse& /*use*/) {
  chosen.on_out_of_memory.commands = given_flag(chosen, "OnOutOfMemoryError")->value;
}

template <bool ServiceOptions::*member, bool when_on = true>
void switch_service(Options& chosen, const OptionUse& use) {
  chosen.service.*member = is_on(use) == when_on;
}

void note_counter_sharing(Options& chosen, const OptionUse& /*use*/) {
  chosen.service.shares_counters = is_flag_on(chosen, "UsePerfData") && !is_flag_on(chosen, "PerfDisableSharedMem");
}

void switch_heap_dump(Options& chosen, const OptionUse& use) {
  chosen.service.heap_dump.dumps_on_out_of_memory = is_on(use);
}

void set_heap_dump_path(Options& chosen, const OptionUse& use) { chosen.service.heap_dump.path = use.value; }

void set_heap_dump_level(Options& chosen, const OptionUse& use) {
  chosen.service.heap_dump.gzip_level = whole_number(use, 0, 9);
}

void set_max_heap(Options& chosen, const OptionUse& use) {
  chosen.max_heap = byte_size(use);
  if (chosen.max_heap < 2 * megabyte) reject(use, "this heap is too small", "Give at least 2m");
}

void set_initial_heap(Options& chosen, const OptionUse& use) { chosen.initial_heap = byte_size(use); }

template <size_t HeapErgonomics::*member>
void set_ergonomic_size(Options& chosen, const OptionUse& use) {
  chosen.ergonomics.*member = byte_size(use);
}

template <double HeapErgonomics::*member>
void set_percentage(Options& chosen, const OptionUse& use) {
  const std::optional<double> percentage = real_in(use.value);
  if (!percentage || *percentage < 0 || *percentage > 100) {
    reject(use, "this is not a percentage", "Give a number from 0 to 100, as in 62.5");
  }
  chosen.ergonomics.*member = *percentage;
}

// The percentage wins, whichever comes first.
template <double HeapErgonomics::*member, SymbolLiteral percentage_flag>
void set_fraction(Options& chosen, const OptionUse& use) {
  const int32_t divisor = whole_number(use, 1);
  if (given_flag(chosen, percentage_flag.text) == nullptr) chosen.ergonomics.*member = 100.0 / divisor;
}

// In kilobytes, except under the name -Xss.
void set_stack(Options& chosen, const OptionUse& use) {
  const size_t size = byte_size(use, use.word.starts_with("-XX:") ? kilobyte : 1);
  chosen.stack_size = size == 0 ? Options().stack_size : size;
  if (chosen.stack_size < 128 * kilobyte || chosen.stack_size > gigabyte) {
    reject(use, "this stack size is out of range", "Give a size from 128k to 1g");
  }
}

void set_direct_memory(Options& chosen, const OptionUse& use) {
  chosen.properties.emplace_back("sun.nio.MaxDirectMemorySize", std::to_string(byte_size(use)));
}

void set_box_cache(Options& chosen, const OptionUse& use) {
  chosen.properties.emplace_back("java.lang.Integer.IntegerCache.high", std::to_string(whole_number(use, 0)));
}

void set_processor_count(Options& chosen, const OptionUse& use) { chosen.processor_count = whole_number(use); }

void set_gc_threads(Options& chosen, const OptionUse& use) {
  const int32_t count = whole_number(use, 0);
  chosen.gc_threads = is_flag_on(chosen, "UseSerialGC") ? 1 : count;
}

void switch_serial_gc(Options& chosen, const OptionUse& use) {
  const GivenFlag* threads = given_flag(chosen, "ParallelGCThreads");
  set_gc_threads(chosen, {use.word, threads != nullptr ? threads->value : "0"});
}

void set_trace_depth(Options& chosen, const OptionUse& use) {
  chosen.stack_trace_depth = whole_number(use, 0, std::numeric_limits<int32_t>::max() / 2);
}

void use_compiler(Options& chosen, const OptionUse& use) { chosen.compiler.is_enabled &= is_on(use); }

// There is one compiler, which stands for all the levels above 0.
void stop_at_level(Options& chosen, const OptionUse& use) { chosen.compiler.is_enabled &= whole_number(use, 0, 4) > 0; }

void use_interpreter(Options& chosen, const OptionUse& use) { chosen.compiler.is_eager |= !is_on(use); }

void compile_in_background(Options& chosen, const OptionUse& use) { chosen.compiler.is_blocking = !is_on(use); }

template <Technique technique>
void switch_technique(Options& chosen, const OptionUse& use) {
  const uint32_t bit = 1U << static_cast<int>(technique);
  chosen.disabled_techniques = is_on(use) ? chosen.disabled_techniques & ~bit : chosen.disabled_techniques | bit;
}

// HotSpot counts every bytecode, and its default, 0, never stops.
void stop_interpreter(Options& chosen, const OptionUse& use) {
  if (use.value == "0") return;
  const std::span<const OptionRow> rows = trace_option_rows();
  std::ranges::find(rows, "--stop-at", &OptionRow::name)->apply(chosen, use);
  if (std::ranges::count(chosen.trace.scope, "all") == 0) chosen.trace.scope.emplace_back("all");
}

template <auto member>
uint64_t of_vm(const RunningVm& vm) {
  return vm.*member;
}

template <bool Options::*member>
uint64_t of_options(const RunningVm& vm) {
  return vm.chosen.*member;
}

uint64_t stack_kilobytes(const RunningVm& vm) { return vm.chosen.stack_size / kilobyte; }
// A library that asks for one of HotSpot's collectors goes on to assume its pools and its layout.
uint64_t never(const RunningVm& /*vm*/) { return 0; }
uint64_t code_cache_bytes(const RunningVm& vm) { return vm.chosen.compiler.code_cache_size; }
uint64_t compiles_in_background(const RunningVm& vm) { return !vm.chosen.compiler.is_blocking; }

constexpr FlagType boolean = FlagType::boolean;
constexpr FlagType integer = FlagType::integer;
constexpr FlagType real = FlagType::real;
using Ram = HeapErgonomics;

// clang-format off
constexpr HotSpotFlag honoured_rows[] = {
    // Memory.
    {"MaxHeapSize",          integer, "0",  set_max_heap,     of_vm<&RunningVm::max_heap>},
    {"InitialHeapSize",      integer, "0",  set_initial_heap, of_vm<&RunningVm::initial_heap>},
    {"MinHeapSize",          integer, "0",  set_ergonomic_size<&Ram::min_heap>},
    {"MaxRAM",               integer, "137438953472", set_ergonomic_size<&Ram::max_ram>},
    {"ErgoHeapSizeLimit",    integer, "0",  set_ergonomic_size<&Ram::size_limit>},
    {"MaxRAMPercentage",     real,    "25", set_percentage<&Ram::max_ram_percentage>},
    {"MinRAMPercentage",     real,    "50", set_percentage<&Ram::min_ram_percentage>},
    {"InitialRAMPercentage", real,    "0",  set_percentage<&Ram::initial_ram_percentage>},
    {"MaxRAMFraction",       integer, "4",  set_fraction<&Ram::max_ram_percentage, "MaxRAMPercentage">},
    {"MinRAMFraction",       integer, "2",  set_fraction<&Ram::min_ram_percentage, "MinRAMPercentage">},
    {"InitialRAMFraction",   integer, {},   set_fraction<&Ram::initial_ram_percentage, "InitialRAMPercentage">},
    {"ThreadStackSize",      integer, "1024", set_stack, stack_kilobytes},
    {"MaxDirectMemorySize",  integer, "0",  set_direct_memory},
    {"DisableExplicitGC",    boolean, "false", switch_option<&Options::explicit_gc, false>},
    {"ParallelGCThreads",    integer, "0",  set_gc_threads},
    {"UseSerialGC",          boolean, "false", switch_serial_gc, never},
    {"PrintGC",              boolean, "false", switch_option<&Options::verbose_gc>, of_options<&Options::verbose_gc>},

    {"OnOutOfMemoryError",      FlagType::list, "", note_commands},
    {"CrashOnOutOfMemoryError", boolean, "false",   switch_action<&OutOfMemoryActions::crashes>},
    {"ExitOnOutOfMemoryError",  boolean, "false",   switch_action<&OutOfMemoryActions::exits>},

    {"HeapDumpOnOutOfMemoryError", boolean,        "false", switch_heap_dump},
    {"HeapDumpPath",               FlagType::text, "",      set_heap_dump_path},
    {"HeapDumpGzipLevel",          integer,        "0",     set_heap_dump_level},

    // The JDK's tools.
    {"DisableAttachMechanism",    boolean, "false", switch_service<&ServiceOptions::allows_attaching, false>},
    {"StartAttachListener",       boolean, "false", switch_service<&ServiceOptions::starts_attach_listener>},
    {"EnableDynamicAgentLoading", boolean, "true",  switch_service<&ServiceOptions::allows_late_agents>},
    {"UsePerfData",               boolean, "true",  note_counter_sharing},
    {"PerfDisableSharedMem",      boolean, "false", note_counter_sharing},

    // The process.
    {"ActiveProcessorCount", integer, "-1",    set_processor_count},
    {"UseContainerSupport",  boolean, "true",  switch_option<&Options::container_support>},
    {"MaxFDLimit",           boolean, "true",  switch_option<&Options::raises_file_limit>},
    {"ReduceSignalUsage",    boolean, "false", switch_option<&Options::reduces_signal_usage>},

    // What a program sees.
    {"AutoBoxCacheMax",                    integer, "128",   set_box_cache},
    {"MaxJavaStackTraceDepth",             integer, "1024",  set_trace_depth},
    {"StackTraceInThrowable",              boolean, "true",  switch_option<&Options::records_stack_traces>},
    {"ShowHiddenFrames",                   boolean, "false", switch_option<&Options::shows_hidden_frames>},
    {"VMContinuations",                    boolean, "true",  switch_option<&Options::has_continuations>, of_options<&Options::has_continuations>},
    {"ShowCodeDetailsInExceptionMessages", boolean, "true",  switch_option<&Options::explains_null_pointers>},
    {"BytecodeVerificationRemote",         boolean, "true",  switch_option<&Options::use_stack_maps>, of_options<&Options::use_stack_maps>},

    // The compiler.
    {"UseCompiler",           boolean, "true", use_compiler, of_vm<&RunningVm::compiles>},
    {"TieredStopAtLevel",     integer, "4",    stop_at_level},
    {"UseInterpreter",        boolean, "true", use_interpreter},
    {"BackgroundCompilation", boolean, "true", compile_in_background, compiles_in_background},
    {"DoEscapeAnalysis",      boolean, "true", switch_technique<Technique::escape_analysis>},
    {"UseSuperWord",          boolean, "true", switch_technique<Technique::vectors>},
    {"ReservedCodeCacheSize", integer, "0",    nullptr, code_cache_bytes},
    {"CompileCommand",        FlagType::list, ""},
    {"CompileCommandFile",    FlagType::text, ""},
    {"CompileOnly",           FlagType::list, ""},
    {"PrintCompilation",      boolean, "false"},

    // The interpreter.
    {"TraceBytecodes",         boolean, "false"},
    {"TraceBytecodesAt",       integer, "0"},
    {"CountBytecodes",         boolean, "false"},
    {"PrintBytecodeHistogram", boolean, "false"},
    {"StopInterpreterAt",      integer, "0", stop_interpreter},
    {"PrintInterpreter",       boolean, "false"},

    // The flags themselves.
    {"Flags",                       FlagType::text, {}},
    {"VMOptionsFile",               FlagType::text, {}},
    {"IgnoreUnrecognizedVMOptions", boolean, "false"},
    {"PrintWarnings",               boolean, "true"},
    {"PrintVMOptions",              boolean, "false"},
    {"PrintCommandLineFlags",       boolean, "false"},
    {"PrintFlagsFinal",             boolean, "false"},
    {"DisplayVMOutputToStderr",     boolean, "false"},
};
// clang-format on

}  // namespace

std::span<const HotSpotFlag> honoured_flags() { return honoured_rows; }

}  // namespace vm
