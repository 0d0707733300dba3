#pragma once

#include <jni.h>

#include <string>
#include <vector>

namespace vm::test {

// Starts a VM in this process, with the seeds' classes on its class path.
JNIEnv* boot_fuzzed_vm(std::vector<std::string> options);

}  // namespace vm::test
