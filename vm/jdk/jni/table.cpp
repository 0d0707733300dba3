#include "jdk/jni/table.hpp"

#include "jdk/invocation.hpp"

namespace vm {
namespace {

jint get_version(JNIEnv*) { return JNI_VERSION_10; }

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

}  // namespace

const JniTable& jni_functions() {
  static const JniTable table = make_table();
  return table;
}

}  // namespace vm
