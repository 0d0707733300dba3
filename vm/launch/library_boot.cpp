#include "launch/library_boot.hpp"

#include <bit>

#include "jdk/threads/java_threads.hpp"
#include "loader/archive/module_archive.hpp"
#include "loader/jdk_loaders.hpp"
#include "object/klass.hpp"
#include "object/known_releases.hpp"
#include "runtime/exceptions.hpp"
#include "runtime/java_calls.hpp"
#include "runtime/thread.hpp"
#include "service/jvmti/agents.hpp"

namespace vm {
namespace {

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

bool boot_modules() {
  const bool uses_archive = may_archive_modules();
  const bool is_restored = uses_archive && restore_modules();
  constexpr bool report_on_standard_error = false;
  constexpr bool report_stack_trace = false;
  if (call_java(known::init_phase_2, {report_on_standard_error, report_stack_trace}).as<int32_t>() != 0) return false;
  if (uses_archive && !is_restored) archive_modules();
  // Building the graph takes hashes that restoring it does not, and the program must get the same ones after either.
  constexpr uint32_t seed_after_boot = 0x2545f491;
  Thread::current().restart_identity_hashes(seed_after_boot);
  return true;
}

}  // namespace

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
  if (!boot_modules()) return false;
  Agents::begin_start_phase();
  call_java(known::init_phase_3);
  set_system_loader(call_java(known::get_system_class_loader).handle());
  return true;
}

}  // namespace vm
