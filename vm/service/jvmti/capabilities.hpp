#pragma once

#include <jvmti.h>

#include <cstdint>
#include <initializer_list>

namespace vm::jvmti {

// Each has the number of its bit in a jvmtiCapabilities. The build's jvmti.h may lack the last.
// clang-format off
enum class Capability : uint8_t {
  tag_objects, field_modification_events, field_access_events, get_bytecodes, get_synthetic_attribute,
  get_owned_monitor_info, get_current_contended_monitor, get_monitor_info, pop_frame, redefine_classes, signal_thread,
  get_source_file_name, get_line_numbers, get_source_debug_extension, access_local_variables,
  maintain_original_method_order, single_step_events, exception_events, frame_pop_events, breakpoint_events, suspend,
  redefine_any_class, get_current_thread_cpu_time, get_thread_cpu_time, method_entry_events, method_exit_events,
  all_class_hook_events, compiled_method_load_events, monitor_events, vm_object_alloc_events, native_method_bind_events,
  garbage_collection_events, object_free_events, force_early_return, get_owned_monitor_stack_depth_info,
  get_constant_pool, set_native_method_prefix, retransform_classes, retransform_any_class,
  resource_exhaustion_heap_events, resource_exhaustion_threads_events, early_vmstart, early_class_hook_events,
  sampled_object_alloc_events, support_virtual_threads,
  none,  // Every environment has this one.
};
// clang-format on

using Capabilities = uint64_t;

constexpr Capabilities set_of(std::initializer_list<Capability> members) {
  Capabilities set = 0;
  for (const Capability member : members) set |= Capabilities{1} << static_cast<int>(member);
  return set;
}

// These need a FrameObserver, so some agent must ask for one of them as the VM starts.
inline constexpr Capabilities debugging_capabilities =
    set_of({Capability::field_modification_events, Capability::field_access_events, Capability::pop_frame,
            Capability::access_local_variables, Capability::single_step_events, Capability::exception_events,
            Capability::frame_pop_events, Capability::breakpoint_events, Capability::method_entry_events,
            Capability::method_exit_events, Capability::force_early_return});

}  // namespace vm::jvmti
