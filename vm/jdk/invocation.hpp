#pragma once

#include <jni.h>

namespace vm {

// The process's one JavaVM.
JavaVM* java_vm();

bool is_supported_jni_version(jint version);

}  // namespace vm
