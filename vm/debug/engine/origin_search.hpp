#pragma once

#include <string>

#include "debug/engine/stop.hpp"
#include "debug/engine/timeline.hpp"

namespace vm::debugger {

// As Engine::origin(). Throws BadCommand and RunnerIsLost.
Origin find_origin(Timeline& timeline, FrameId frame, const std::string& expression);

}  // namespace vm::debugger
