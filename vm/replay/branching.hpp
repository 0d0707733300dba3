#pragma once

#include "base/os/open_file.hpp"

// A forked copy of a run that is recorded calls one of these, before it runs any Java code.
namespace vm {

// Copies what has been recorded so far to `file`, and records there from now on.
void continue_recording_in(OpenFile file);
void stop_recording();

}  // namespace vm
