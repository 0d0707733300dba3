#pragma once

#include <cstdint>
#include <vector>

#include "debug/protocol/place.hpp"
#include "object/method.hpp"

// For a process that runs the program. Any thread may ask.
namespace vm::debugger {

// Ascending. It is asked of every method that has run, so it refuses the others quickly.
std::vector<uint32_t> bcis_of(const Place& place, const Method& method);
bool catches(const Place& place, const Klass& thrown);

}  // namespace vm::debugger
