#pragma once

#include "object/method.hpp"

namespace vm {

// Opens the JDK's libjava, which no Java code loads. Throws std::runtime_error with a message for the user.
void open_libjava();

// The method's C function: the one registered, or else the one that its name finds. Throws UnsatisfiedLinkError.
void* jni_function_of(Method* method);

}  // namespace vm
