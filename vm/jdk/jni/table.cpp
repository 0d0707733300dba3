#include "jdk/jni/table.hpp"

#include <cstddef>
#include <cstring>

#include "jdk/jni/invocation.hpp"

namespace vm {
namespace {

jint get_version(JNIEnv*) { return newest_jni_version(); }

jint get_java_vm(JNIEnv*, JavaVM** vm) {
  *vm = java_vm();
  return JNI_OK;
}

JniTable make_table() {
  JniTable table{};
  table.GetVersion = get_version;
  table.GetJavaVM = get_java_vm;
  add_class_functions(table);
  add_exception_functions(table);
  add_reference_functions(table);
  add_object_functions(table);
  add_field_functions(table);
  add_call_functions(table);
  add_string_functions(table);
  add_array_functions(table);
  return table;
}

struct WholeTable {
  explicit WholeTable(const JniTable& table) { std::memcpy(through_get_module, &table, sizeof through_get_module); }

  std::byte through_get_module[offsetof(JniTable, GetModule) + sizeof(void*)];
  decltype(&jni_is_virtual_thread) is_virtual_thread = jni_is_virtual_thread;
  decltype(&jni_string_utf_length_as_long) string_utf_length_as_long = jni_string_utf_length_as_long;
};

WholeTable& whole_table() {
  static WholeTable table(make_table());
  return table;
}

}  // namespace

const JniTable& jni_functions() { return reinterpret_cast<const JniTable&>(whole_table()); }

size_t size_of_jni_table() { return sizeof(WholeTable); }

// An agent makes its table from a copy of the whole.
void replace_jni_functions(const JniTable& table) {
  std::memcpy(static_cast<void*>(&whole_table()), &table, sizeof(WholeTable));
}

const JniTable& changed_jni_functions(void (*change)(JniTable&)) {
  JniTable table = make_table();
  change(table);
  return reinterpret_cast<const JniTable&>(*new WholeTable(table));
}

}  // namespace vm
