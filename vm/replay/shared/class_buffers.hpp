#pragma once

#include <jni.h>

namespace vm::replay {

// GetDirectBufferAddress, for natives that are not logged. Only ClassLoader.defineClass2 calls it, and gets a copy of
// the class file that lasts until the next.
void* address_of_class_in_buffer(JNIEnv* env, jobject buffer);

}  // namespace vm::replay
