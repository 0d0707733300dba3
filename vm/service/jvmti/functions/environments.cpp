// JVMTI: capabilities, memory, and the environment itself.
#include <cstdlib>
#include <cstring>

#include "base/text/word_splitting.hpp"
#include "jdk/entry.hpp"
#include "service/jvmti/call.hpp"
#include "service/jvmti/debugging/observer.hpp"
#include "service/jvmti/events.hpp"
#include "service/jvmti/heap/functions.hpp"
#include "service/jvmti/table.hpp"

namespace vm::jvmti {
namespace {

Capabilities potential_capabilities() {
  using enum Capability;
  const Options& chosen = Registry::get().run_options();
  Capabilities potential = set_of({none}) - 1;
  potential &= ~set_of({compiled_method_load_events, vm_object_alloc_events, sampled_object_alloc_events, early_vmstart,
                        early_class_hook_events});
  if (chosen.release < 21) potential &= ~set_of({support_virtual_threads});
  // With a clock, the traced stream serves the tracer, and a thread that is suspended might have the turn.
  if (chosen.schedule.has_clock) return potential & ~debugging_capabilities & ~set_of({suspend, signal_thread});
  const bool can_debug = Registry::get().phase == JVMTI_PHASE_ONLOAD || Observer::exists();
  return can_debug ? potential : potential & ~debugging_capabilities;
}

// On both machines the first bit-field is the lowest bit.
Capabilities capabilities_in(const jvmtiCapabilities& fields) {
  Capabilities set = 0;
  std::memcpy(&set, &fields, sizeof set);
  return set & (set_of({Capability::none}) - 1);
}

void give_capabilities(Capabilities set, jvmtiCapabilities& fields) {
  fields = {};
  std::memcpy(&fields, &set, sizeof set);
}

void get_potential_capabilities(jvmtiCapabilities& result) { give_capabilities(potential_capabilities(), result); }

void get_capabilities(const Environment& environment, jvmtiCapabilities& result) {
  give_capabilities(environment.capabilities, result);
}

void add_capabilities(Environment& environment, const jvmtiCapabilities& wanted) {
  require((capabilities_in(wanted) & ~potential_capabilities()) == 0, JVMTI_ERROR_NOT_AVAILABLE);
  environment.capabilities |= capabilities_in(wanted);
  note_changed_events();
}

void drop_capabilities(Environment& environment, Capabilities dropped) {
  environment.capabilities &= ~dropped;
  note_changed_events();
  if (Thread::current_or_null() == nullptr) return;
  in_vm([&] {
    if (!environment.has(Capability::tag_objects)) forget_tags(environment);
    if (Observer::exists()) Observer::get().drop_stops_without_capability();
  });
}

void relinquish_capabilities(Environment& environment, const jvmtiCapabilities& unwanted) {
  drop_capabilities(environment, capabilities_in(unwanted));
}

void dispose_environment(Environment& environment) {
  environment.is_valid = false;
  drop_capabilities(environment, ~Capabilities{0});
}

void get_environment_storage(const Environment& environment, void*& data) {
  data = const_cast<void*>(environment.storage.load());
}

void set_environment_storage(Environment& environment, const void* data) { environment.storage = data; }

void allocate_for_agent(jlong size, unsigned char*& memory) {
  require(size >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  memory = allocate<unsigned char>(size);
}

void deallocate_for_agent(unsigned char* memory) { std::free(memory); }

void get_phase(jvmtiPhase& phase) { phase = Registry::get().phase; }

// The JDK's own agents insist on the number of their release.
void get_version_number(jint& version) {
  version = JVMTI_VERSION_INTERFACE_JVMTI | Registry::get().run_options().release << JVMTI_VERSION_SHIFT_MAJOR;
}

void get_location_format(jvmtiJlocationFormat& format) { format = JVMTI_JLOCATION_JVMBCI; }

template <typename Info>
void get_no_extensions(jint& count, Info*& extensions) {
  count = 0;
  extensions = nullptr;
}

void set_extension_callback(jint /*index*/, jvmtiExtensionEvent /*callback*/) {
  throw Error{JVMTI_ERROR_ILLEGAL_ARGUMENT};
}

// Each run of names has consecutive numbers.
constexpr std::pair<int, std::string_view> error_names[] = {
    {0, "NONE"},
    {10, "INVALID_THREAD INVALID_THREAD_GROUP INVALID_PRIORITY THREAD_NOT_SUSPENDED THREAD_SUSPENDED THREAD_NOT_ALIVE"},
    {20,
     "INVALID_OBJECT INVALID_CLASS CLASS_NOT_PREPARED INVALID_METHODID INVALID_LOCATION INVALID_FIELDID "
     "INVALID_MODULE"},
    {31, "NO_MORE_FRAMES OPAQUE_FRAME"},
    {34, "TYPE_MISMATCH INVALID_SLOT"},
    {40, "DUPLICATE NOT_FOUND"},
    {50, "INVALID_MONITOR NOT_MONITOR_OWNER INTERRUPT"},
    {60,
     "INVALID_CLASS_FORMAT CIRCULAR_CLASS_DEFINITION FAILS_VERIFICATION UNSUPPORTED_REDEFINITION_METHOD_ADDED "
     "UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED INVALID_TYPESTATE UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED "
     "UNSUPPORTED_REDEFINITION_METHOD_DELETED UNSUPPORTED_VERSION NAMES_DONT_MATCH "
     "UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED "
     "UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED UNSUPPORTED_OPERATION"},
    {79, "UNMODIFIABLE_CLASS UNMODIFIABLE_MODULE"},
    {98,
     "NOT_AVAILABLE MUST_POSSESS_CAPABILITY NULL_POINTER ABSENT_INFORMATION INVALID_EVENT_TYPE ILLEGAL_ARGUMENT "
     "NATIVE_METHOD"},
    {106, "CLASS_LOADER_UNSUPPORTED"},
    {110, "OUT_OF_MEMORY ACCESS_DENIED WRONG_PHASE INTERNAL"},
    {115, "UNATTACHED_THREAD INVALID_ENVIRONMENT"},
};

void get_error_name(jint error, char*& name) {
  for (const auto& [first, run] : error_names) {
    const std::vector<std::string> names = split_at(run, ' ');
    if (error < first || error - first >= std::ssize(names)) continue;
    name = new_text("JVMTI_ERROR_" + names[error - first]);
    return;
  }
  throw Error{JVMTI_ERROR_ILLEGAL_ARGUMENT};
}

}  // namespace

void add_environment_functions(FunctionTable& table) {
  table.GetPotentialCapabilities = entry<get_potential_capabilities, on_load_or_live>;
  table.GetCapabilities = entry<get_capabilities, at_any_time>;
  table.AddCapabilities = entry<add_capabilities, on_load_or_live>;
  table.RelinquishCapabilities = entry<relinquish_capabilities, on_load_or_live>;
  table.DisposeEnvironment = entry<dispose_environment, at_any_time>;
  table.GetEnvironmentLocalStorage = entry<get_environment_storage, at_any_time>;
  table.SetEnvironmentLocalStorage = entry<set_environment_storage, at_any_time>;
  table.Allocate = entry<allocate_for_agent, at_any_time>;
  table.Deallocate = entry<deallocate_for_agent, at_any_time>;
  table.GetPhase = entry<get_phase, at_any_time>;
  table.GetVersionNumber = entry<get_version_number, at_any_time>;
  table.GetJLocationFormat = entry<get_location_format, at_any_time>;
  table.GetErrorName = entry<get_error_name, at_any_time>;
  table.GetExtensionFunctions = entry<get_no_extensions<jvmtiExtensionFunctionInfo>, on_load_or_live>;
  table.GetExtensionEvents = entry<get_no_extensions<jvmtiExtensionEventInfo>, on_load_or_live>;
  table.SetExtensionEventCallback = entry<set_extension_callback, on_load_or_live>;
}

}  // namespace vm::jvmti
