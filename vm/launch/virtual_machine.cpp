#include "launch/virtual_machine.hpp"

#include <algorithm>
#include <cstdio>
#include <new>

#include "arch/icache.hpp"
#include "base/build_kind.hpp"
#include "base/os/float_mode.hpp"
#include "base/os/process_limits.hpp"
#include "base/settings/options.hpp"
#include "debug/input_replay.hpp"
#include "interp/interpreter.hpp"
#include "jdk/binding/native_binding.hpp"
#include "jdk/jni/invocation.hpp"
#include "jdk/signals/signals.hpp"
#include "jdk/system/clocks.hpp"
#include "jdk/system/out_of_memory_actions.hpp"
#include "launch/flag_reports.hpp"
#include "launch/library_boot.hpp"
#include "opto/compiler.hpp"
#include "runtime/exceptions.hpp"
#include "trace/tracing.hpp"

namespace vm {
namespace {

// No boot fits in less, and its first steps, such as generating the interpreter, cannot fail cleanly.
constexpr size_t smallest_data_limit = 40 * megabyte;

bool is_under_launcher() {
  return std::ranges::any_of(options().properties, [](const auto& each) { return each.first == "sun.java.launcher"; });
}

// Ends the trace as that of a run that did not start, unless the boot succeeds.
class StartAttempt {
 public:
  ~StartAttempt() {
    if (is_vm_running()) return;
    vm_events().start_failed.post();
    vm_events().run_ends.post();
  }
};

}  // namespace

void VirtualMachine::prepare_process() {
  note_start_time();
  if (data_limit() < smallest_data_limit) throw std::bad_alloc();
  occupy_closed_standard_descriptors();
  if (options().raises_file_limit) allow_all_open_files();
  prepare_allocator();
}

VirtualMachine::VirtualMachine() : code_cache_(std::make_unique<ICache>(), options().compiler.code_cache_size) {}

bool VirtualMachine::boot() {
  const StartAttempt attempt;
  const JavaFloatScope float_scope;
  prepare_signals();
  start_tracing();
  // An embedder has no program but itself.
  if (!is_under_launcher()) runtime_.events.note_program_found();
  initialize_interpreter();
  initialize_compiler();
  runtime_.events.out_of_memory.listen(act_on_out_of_memory);
  if (!is_product && options().trace.stop_at != 0) runtime_.events.native_bound.listen(replay_standard_input);
  if (options().perf_map) code_cache_.write_perf_map();
  report_flags();
  open_libjava();
  Thread* thread = Thread::create(options().stack_size);
  thread->attach();

  bool has_booted = false;
  {
    const HandleScope scope;
    try {
      loader_.load_first_classes();
      has_booted = boot_library();
    } catch (const JavaException&) {
      const std::string description = describe_exception(take_pending_exception());
      std::fprintf(stderr, "vm: the class library of %s failed to start.\n%s\n", options().jdk.c_str(),
                   description.c_str());
    }
  }
  thread->become_safe();
  allow_compilation();
  if (!has_booted) return false;
  start_signal_thread();
  note_vm_running();
  return true;
}

}  // namespace vm
