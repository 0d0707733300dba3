#pragma once

namespace vm {

// Generates the stubs and the codelets. Comes after the options, the heap and the tracer's set-up, and before any
// class.
void initialize_interpreter();

}  // namespace vm
