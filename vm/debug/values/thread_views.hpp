#pragma once

#include "debug/protocol/questions.hpp"
#include "debug/values/stopped_run.hpp"

namespace vm::debugger {

std::string name_of_thread(uint32_t number, const RunThread& thread);  // Escaped already.
// By number. Throws BadCommand once the run has ended.
std::vector<ThreadView> view_threads(const StoppedRun& run);

}  // namespace vm::debugger
