#pragma once

namespace vm {

// Makes a fault or an abort flush the trace and print a report before it ends the process. A signal that the embedding
// program handles already is left to it.
void install_crash_handler();

}  // namespace vm
