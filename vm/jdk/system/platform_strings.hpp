#pragma once

#include <jni.h>

#include <span>
#include <string>

// Text from the command line and the environment is in the locale's encoding. Both return null with an exception
// pending if they fail. They use only JNI, so that a recording sees what they make.
namespace vm {

jstring new_platform_string(JNIEnv& env, const std::string& bytes);
jobjectArray new_platform_strings(JNIEnv& env, std::span<const std::string> texts);

}  // namespace vm
