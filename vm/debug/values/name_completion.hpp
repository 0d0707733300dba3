#pragma once

#include "debug/protocol/questions.hpp"
#include "debug/values/stopped_run.hpp"

namespace vm::debugger {

// In order, without repeats. Throws BadCommand if there is no such frame.
std::vector<std::string> complete_names(const StoppedRun& run, const AskNames& question);

}  // namespace vm::debugger
