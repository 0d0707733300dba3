#pragma once

#include <jni.h>

namespace vm {

using JniTable = JNINativeInterface_;

// What every JNIEnv points to.
const JniTable& jni_functions();

// Each fills the entries of one chapter of the JNI specification, or a few.
void add_class_functions(JniTable& table);
void add_exception_functions(JniTable& table);
void add_reference_functions(JniTable& table);
void add_object_functions(JniTable& table);
void add_field_functions(JniTable& table);
void add_call_functions(JniTable& table);
void add_string_functions(JniTable& table);
void add_array_functions(JniTable& table);

}  // namespace vm
