#pragma once

namespace vm {

// dlopen, for a library that may import JVM_* functions which are newer than this VM. The JDK's libraries bind all
// their imports as they load, so each such function gets a stand-in, and fails only if it is called.
// If the result is null, `reason` is set until the thread's next call.
void* open_native_library(const char* path, int flags, const char*& reason);

// What a stand-in does before it returns zero. By default it ends the process.
void set_missing_function_handler(void (*handler)(const char* message));

}  // namespace vm
