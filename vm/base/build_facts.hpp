#pragma once

namespace vm {

extern const char* const vm_version;
extern const char* const default_jdk;  // The one this VM was built against.

}  // namespace vm
