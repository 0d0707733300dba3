#pragma once

#include <string>

#include "debug/protocol/orders.hpp"
#include "debug/target/sight.hpp"
#include "object/field.hpp"

// Where a watch or the search for an origin begins.
namespace vm::debugger {

// These throw BadCommand.
Lead lead_of(const StoppedRun& run, const AskLead& question);
Lead culprit_at(const Sight& sight, const std::string& exception);
FaultView fault_at(const Sight& sight);

std::string text_of_portable(PortableValue value);

Location slot_location(uint32_t number, const RunThread& thread, const Frame& frame, const TypedValue& value);
Location field_location(Ref holder, const Field& field);
Location element_location(Ref array, int32_t index);

}  // namespace vm::debugger
