#pragma once

#include <jni.h>

#include <cstddef>

namespace vm {

using JniTable = JNINativeInterface_;

// The entries after GetModule, which the jni.h of the build may lack.
jboolean jni_is_virtual_thread(JNIEnv*, jobject object);
jlong jni_string_utf_length_as_long(JNIEnv*, jstring string);

// What every JNIEnv points to, in a run that is neither recorded nor replayed.
const JniTable& jni_functions();
// For an agent.
size_t size_of_jni_table();
void replace_jni_functions(const JniTable& table);
// A copy, which is never freed.
const JniTable& changed_jni_functions(void (*change)(JniTable&));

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
