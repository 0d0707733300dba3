#pragma once

#include <optional>

#include "debug/protocol/json.hpp"
#include "debug/values/stopped_run.hpp"

namespace vm::debugger {

// Nothing unless the question is one of protocol/questions.hpp. Throws BadCommand.
std::optional<Json> answer_question(const StoppedRun& run, const Message& question);

}  // namespace vm::debugger
