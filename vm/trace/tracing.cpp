#include "trace/tracing.hpp"

namespace vm {

void start_tracing() {}
void finish_tracing() {}
void before_program_output() {}
void note_program_output(int, uint8_t) {}

}  // namespace vm
