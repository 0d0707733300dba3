#include "service/jvmti/table.hpp"

#include <algorithm>

namespace vm::jvmti {
namespace {

// A function that is not built belongs to a capability that is not offered.
jvmtiError lack_capability(jvmtiEnv* /*environment*/) { return JVMTI_ERROR_MUST_POSSESS_CAPABILITY; }

FunctionTable make_function_table() {
  FunctionTable table{};
  std::fill_n(reinterpret_cast<void**>(&table), sizeof table / sizeof(void*), reinterpret_cast<void*>(lack_capability));
  for (const auto add :
       {add_environment_functions, add_event_functions, add_system_functions, add_class_functions, add_member_functions,
        add_loading_functions, add_module_functions, add_thread_functions, add_thread_group_functions,
        add_suspension_functions, add_stack_functions, add_object_functions, add_raw_monitor_functions,
        add_heap_functions, add_stop_functions, add_frame_functions, add_local_functions}) {
    add(table);
  }
  return table;
}

}  // namespace

const FunctionTable& function_table() {
  static const FunctionTable table = make_function_table();
  return table;
}

}  // namespace vm::jvmti
