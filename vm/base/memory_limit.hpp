#pragma once

#include <cstddef>
#include <string>

namespace vm {

// The machine's memory, or the limit of the process's control group or of one above it, if that is less.
// /proc and /sys are looked for in `root`.
size_t available_memory(const std::string& root = "");

}  // namespace vm
