#pragma once

#include <jni.h>

#include <cstdint>

#include "bytecode/bytes.hpp"
#include "service/jvmti/environment.hpp"

// What the JDK's agent for Java agents needs of the VM, in a form that a recording can hold like a call of JNI.
// Recordings hold these numbers.
namespace vm::jvmti {

enum class Request : uint8_t {
  want_events,          // A long[] with the EventSet.
  change_classes,       // A Class[], and their byte[][] or null. The result is null, or an int[] with the error.
  list_classes,         // The result is a Class[].
  list_classes_of,      // A class loader, or null. The same.
  find_module,          // A class loader, and the package's name. The result is null if the module has no name.
  append_boot_jar,      // Its path, in a byte[].
  load_boot_class,      // Its name.
  set_native_prefixes,  // A String[].
};

// By native code. Throws Error in place of an exception.
jobject ask_vm(Request request, jobject first = nullptr, jobject second = nullptr);
// The other end of that.
jobject serve_request(Request request, jobject first, jobject second);

// On any thread.
void publish_wanted_events(EventSet events);

// Throws Error if the JNI call that gave the result has failed.
void require_no_exception(JNIEnv& jni);
JNIEnv& current_jni();

// Frees the local references that are made during its life.
class LocalFrame {
 public:
  LocalFrame() { current_jni().PushLocalFrame(0); }
  LocalFrame(const LocalFrame&) = delete;
  LocalFrame& operator=(const LocalFrame&) = delete;
  ~LocalFrame() { current_jni().PopLocalFrame(nullptr); }
};

jbyteArray new_java_bytes(Bytes bytes);

}  // namespace vm::jvmti
