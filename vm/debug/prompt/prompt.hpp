#pragma once

#include <memory>

#include "base/settings/trace_options.hpp"
#include "debug/engine/front.hpp"

namespace vm::debugger {

// Throws std::runtime_error, with a message for the user.
std::unique_ptr<Front> make_prompt(const TraceOptions& wishes);

}  // namespace vm::debugger
