#pragma once

#include <string>

namespace vm {

// Every thread's state, frames and locks, then the deadlocks, in the layout that dump analysers read.
// Runs no Java code.
std::string thread_dump();

}  // namespace vm
