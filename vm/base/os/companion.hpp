#pragma once

namespace vm {

// A function of a library that is built beside the VM's, and holds what `vm run` should neither need nor load.
// Throws std::runtime_error, with a message for the user.
void* companion_function(const char* library, const char* name);

}  // namespace vm
