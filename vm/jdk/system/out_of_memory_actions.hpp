#pragma once

namespace vm {

// Does what -XX:OnOutOfMemoryError and its like ask for, the first time that the heap or the VM's own memory runs out.
// It may end the process.
void act_on_out_of_memory(const char* message) noexcept;

}  // namespace vm
