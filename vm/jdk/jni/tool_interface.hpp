#pragma once

#include <jni.h>

#include <string>
#include <vector>

#include "base/part.hpp"

namespace vm {

// What JNI asks of JVMTI. vm/service/ implements it, before any other part of the VM is made.
class ToolInterface : public Part<ToolInterface> {
 public:
  // GetEnv, for a version that is not JNI's. The thread need not be attached.
  virtual jint new_environment(void** environment, jint version) = 0;
  // In the agents' own libraries. Null if there is none.
  virtual void* find_native(const char* symbol) = 0;
  // Those that agents have put before the names of the natives that they wrap, in the order in which they did.
  virtual std::vector<std::string> native_prefixes() = 0;
  // Does one of the things that an agent can ask for and a replay must repeat. It is like a function of JNI's.
  virtual jobject serve(JNIEnv* env, jint request, jobject first, jobject second) = 0;

 protected:
  ~ToolInterface() = default;
};

}  // namespace vm
