#include "launch/boot.hpp"

#include <bit>
#include <cstdio>
#include <cstdlib>
#include <new>

#include "base/os/float_mode.hpp"
#include "base/os/process_limits.hpp"
#include "base/settings/options.hpp"
#include "codegen/perf_map.hpp"
#include "heap/roots.hpp"
#include "interp/interpreter.hpp"
#include "jdk/binding/native_binding.hpp"
#include "jdk/signals/signals.hpp"
#include "jdk/system/clocks.hpp"
#include "jdk/threads/java_threads.hpp"
#include "launch/flag_reports.hpp"
#include "loader/bootstrap.hpp"
#include "loader/jdk_loaders.hpp"
#include "object/klass.hpp"
#include "object/known_releases.hpp"
#include "opto/compiler.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/thread.hpp"
#include "trace/tracing.hpp"

namespace vm {
namespace {

// No boot fits in less, and its first steps, such as generating the interpreter, cannot fail cleanly.
constexpr size_t smallest_data_limit = 40 * megabyte;

void (*exit_hook)(int) = nullptr;

// The class's initialiser zeroes these, so they are written after it. No cache line size is given, which turns
// Unsafe's write-back off.
void set_unsafe_constants() {
  initialize_class(known::UnsafeConstants);
  const Handle statics = known::UnsafeConstants->mirror();
  statics.set<int32_t>(known::unsafe_address_size, sizeof(void*));
  statics.set<int32_t>(known::unsafe_page_size, static_cast<int32_t>(page_size()));
  statics.set<bool>(known::unsafe_big_endian, std::endian::native == std::endian::big);
  statics.set<bool>(known::unsafe_unaligned_access, true);
}

bool boot_library() {
  initialize_class(known::String);
  initialize_class(known::System);
  initialize_class(known::Class);
  set_unsafe_constants();
  create_main_thread();
  initialize_class(known::Module);
  // These two publish the accessors that the rest of the library takes from SharedSecrets without asking.
  initialize_class(known::ReflectedMethod);
  initialize_class(known::Reference);
  // Started any later, its thread would inherit the program's class loader and permissions.
  initialize_class(known::Finalizer);

  call_java(known::init_phase_1);
  prepare_exceptions();
  // Otherwise java.lang.invoke waits for its first use.
  if (known::reflection_uses_method_handles) initialize_class(known::MethodHandleNatives);
  constexpr bool report_on_standard_error = false;
  constexpr bool report_stack_trace = false;
  if (call_java(known::init_phase_2, {report_on_standard_error, report_stack_trace}).as<int32_t>() != 0) return false;
  call_java(known::init_phase_3);
  set_system_loader(call_java(known::get_system_class_loader).handle());
  return true;
}

}  // namespace

bool boot_vm() {
  note_start_time();
  if (data_limit() < smallest_data_limit) throw std::bad_alloc();
  const JavaFloatScope float_scope;
  occupy_closed_standard_descriptors();
  if (options().raises_file_limit) allow_all_open_files();
  prepare_allocator();
  initialize_heap();
  prepare_signals();
  start_tracing();
  initialize_interpreter();
  initialize_compiler();
  if (options().perf_map) write_perf_map();
  report_flags();
  open_libjava();
  Thread* thread = Thread::create(options().stack_size);
  thread->attach();

  bool has_booted = false;
  {
    const HandleScope scope;
    try {
      load_first_classes();
      has_booted = boot_library();
    } catch (const JavaException&) {
      const std::string description = describe_exception(take_pending_exception());
      std::fprintf(stderr, "vm: the class library of %s failed to start.\n%s\n", options().jdk.c_str(),
                   description.c_str());
    }
  }
  thread->become_safe();
  allow_compilation();
  if (has_booted) start_signal_thread();
  return has_booted;
}

void halt_vm(int status) {
  note_exit(status);
  finish_tracing();
  report_methods_not_shown();
  // Native libraries' exit handlers run, so no other thread may be in the VM while statics are destroyed.
  stop_the_world([status] {
    if (exit_hook != nullptr) exit_hook(status);
    std::exit(status);
  });
  std::abort();
}

void set_exit_hook(void (*hook)(int)) { exit_hook = hook; }

}  // namespace vm
