#pragma once

#include <jni.h>

namespace vm {

// The process's one JavaVM.
JavaVM* java_vm();

// Both depend on the release in use.
bool is_supported_jni_version(jint version);
jint newest_jni_version();

}  // namespace vm
