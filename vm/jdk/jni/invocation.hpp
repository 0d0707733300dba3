#pragma once

#include <jni.h>

namespace vm {

// The process's one JavaVM.
JavaVM* java_vm();

// DestroyJavaVM, once its thread has attached, if it could. That thread is safe.
void shut_down_vm();

// From the end of the boot until DestroyJavaVM. It may be asked before there is a VM.
bool is_vm_running();

// Both depend on the release in use.
bool is_supported_jni_version(jint version);
jint newest_jni_version();

}  // namespace vm
