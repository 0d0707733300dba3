#pragma once

#include <jvmti.h>

namespace vm::jvmti {

using FunctionTable = jvmtiInterface_1_;

const FunctionTable& function_table();

// For a function that the build's jvmti.h may lack. The specification numbers them from 1.
template <typename... Parameters>
void set_function(FunctionTable& table, int number, jvmtiError (*function)(jvmtiEnv*, Parameters...)) {
  reinterpret_cast<void**>(&table)[number - 1] = reinterpret_cast<void*>(function);
}

// Each fills the entries of one chapter of the specification, or a few.
void add_environment_functions(FunctionTable& table);
void add_event_functions(FunctionTable& table);
void add_system_functions(FunctionTable& table);
void add_class_functions(FunctionTable& table);
void add_member_functions(FunctionTable& table);
void add_loading_functions(FunctionTable& table);
void add_module_functions(FunctionTable& table);
void add_thread_functions(FunctionTable& table);
void add_thread_group_functions(FunctionTable& table);
void add_suspension_functions(FunctionTable& table);
void add_stack_functions(FunctionTable& table);
void add_object_functions(FunctionTable& table);
void add_raw_monitor_functions(FunctionTable& table);
void add_heap_functions(FunctionTable& table);
void add_stop_functions(FunctionTable& table);
void add_frame_functions(FunctionTable& table);
void add_local_functions(FunctionTable& table);

}  // namespace vm::jvmti
