#pragma once

#include "debug/protocol/orders.hpp"
#include "debug/protocol/place_json.hpp"
#include "debug/protocol/questions_json.hpp"

namespace vm::debugger {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Location, kind, type, index, birth, offset, field, frame, method)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trap, number, place, watched, condition, ignores)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FrameGoal, frame, depth, filter, is_by_line, slot, has_left)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Quest, limit, step, goal, traps, includes_start, catches_in_library, heeds_uncaught,
                                   awaited_birth, thrown_birth, milliseconds, is_scan)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Whereabouts, position, thread_name, names_thread, frame, bci, instruction, source,
                                   is_from_jdk)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Write, kind, old_value, new_value, writer, earlier)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, moment, traps, write, complaint)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Birth, tick, frame)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunEnd, cause, status)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Arrival, cause, position, finding, goal, ignored, birth, uncaught_birth,
                                   is_first_thread_dying, end, program_output)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Progress, tick, is_answer)
CODELET_EMPTY_MESSAGE(Hello)
CODELET_EMPTY_MESSAGE(Interrupt)
CODELET_EMPTY_MESSAGE(AskProgress)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pause, milliseconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Quit, status)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Refusal, reason)
CODELET_EMPTY_MESSAGE(Freeze)
CODELET_EMPTY_MESSAGE(Branch)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StopView, where, frame, exception)
CODELET_EMPTY_MESSAGE(AskStop)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AskText, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lead, location, value, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AskLead, frame, expression)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AskCulprit, exception)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FaultView, exception, birth, frame, is_explicit)
CODELET_EMPTY_MESSAGE(AskFault)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(UnresolvedLoad, bci, receiver, frame)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Source, action, is_minor, location, value, changes_value, is_lost, unresolved)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AskSource, location, kind, finished)

}  // namespace vm::debugger
