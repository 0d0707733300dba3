#pragma once

#include "debug/protocol/questions.hpp"
#include "debug/values/expression.hpp"

// The answers about values. Each function throws BadCommand.
namespace vm::debugger {

// A thread without frames still has a scene, for ids and statics.
Scene scene_of(const StoppedRun& run, FrameId frame);

FrameValueViews view_frame_values(const StoppedRun& run, const AskFrameValues& question);
Printed view_value(const StoppedRun& run, const AskValue& question);
std::vector<ValueView> view_parts(const StoppedRun& run, const AskParts& question);

}  // namespace vm::debugger
