#pragma once

#include <string>

namespace vm {

// A handle from dlopen to HOME/lib/FILE. Throws std::runtime_error.
void* open_jdk_library(const std::string& home, const char* file);

}  // namespace vm
