#pragma once

#include <string>

#include "base/os/open_file.hpp"

// A forked copy of a run that is recorded calls one of these, before it runs any Java code.
namespace vm {

// Copies what has been recorded so far to `file`, and records there from now on.
void continue_recording_in(OpenFile file);
void stop_recording();

// Between two bytecodes, in a copy that is about to be left. A replay ends there too, and prints the report.
void end_recording(int status, const std::string& report);

}  // namespace vm
