#pragma once

#include <string_view>

namespace vm {

// What is wrong with a glob over package.Class.method, or null.
const char* fault_in_pattern(std::string_view pattern);

}  // namespace vm
