#pragma once

#include <span>
#include <string>

#include "jdk/threads/thread_snapshot.hpp"

namespace vm {

// Every thread's state, frames and locks, then the deadlocks, in the layout that dump analysers read.
// Runs no Java code.
std::string thread_dump();
// The same as jstack prints it: with the time, and with the system's id of each thread.
std::string thread_dump_for_tools(bool with_synchronizers);
// The first for these threads, without the heading.
std::string describe_threads(std::span<const ThreadSnapshot> threads);

}  // namespace vm
