#pragma once

#include "debug/protocol/json.hpp"
#include "debug/protocol/questions.hpp"

namespace vm {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, file, path, line)

namespace debugger {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Moment, tick, phase)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Position, moment, steps, is_in_scope, thread, allocated)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MethodName, holder, name, descriptor, version)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FrameId, thread, depth)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FrameAddress, thread, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PortableValue, type, bits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FrameView, method, name, text, bci, instruction, source, is_in_scope, is_from_jdk,
                                   address, locks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Backtrace, frames, total)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AskBacktrace, thread, first, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ThreadView, number, name, state, is_daemon, is_service, place, holds, awaited,
                                   holder_of_awaited)
CODELET_EMPTY_MESSAGE(AskThreads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ValueView, name, index, type, class_name, brief, content, expression, object,
                                   elements)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FrameValueViews, locals, stack)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AskFrameValues, frame)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Printed, value, lines)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AskValue, frame, expression, is_raw)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AskParts, object, wants_elements, first, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AskNames, frame, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InstructionView, bci, text, bytes, source)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AskInstructions, method)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LoadedClass, name, is_from_jdk)
CODELET_EMPTY_MESSAGE(AskClasses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AskClassFiles, names)

}  // namespace debugger
}  // namespace vm
