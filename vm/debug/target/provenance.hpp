#pragma once

#include "debug/protocol/orders.hpp"
#include "debug/target/sight.hpp"

namespace vm::debugger {

// One link of an origin: whether the bytecode makes the value or copies it, and from where.
Source source_at(const Sight& sight, const AskSource& question);

}  // namespace vm::debugger
