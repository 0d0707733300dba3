#pragma once

#include <cstdint>

namespace vm {

// Installs the closures that options() asks for. Throws std::runtime_error with a message for the user.
void start_tracing();
// Completes the trace, however the run ends. Later calls do nothing.
void finish_tracing();
// A trace on standard output starts its lines afresh after the program's own output.
void note_program_output(int descriptor, uint8_t last_byte);

}  // namespace vm
