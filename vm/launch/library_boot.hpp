#pragma once

namespace vm {

// Runs the class library's own start-up on the current thread, which becomes "main". False if the library has
// reported a failure. Throws JavaException.
bool boot_library();

}  // namespace vm
