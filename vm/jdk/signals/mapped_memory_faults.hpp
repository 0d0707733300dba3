#pragma once

namespace vm {

// Makes an Unsafe access to a mapped file that has been cut short throw InternalError.
void catch_mapped_memory_faults();
[[noreturn]] void throw_memory_fault();

}  // namespace vm
