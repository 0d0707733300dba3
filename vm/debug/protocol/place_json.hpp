#pragma once

#include "debug/protocol/json.hpp"
#include "debug/protocol/place.hpp"
#include "debug/protocol/questions_json.hpp"

namespace vm::debugger {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, kind, pattern, number, is_in_library, source_path, method)

}  // namespace vm::debugger
