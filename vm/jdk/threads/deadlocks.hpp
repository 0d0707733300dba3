#pragma once

#include <span>
#include <vector>

#include "jdk/threads/thread_snapshot.hpp"

namespace vm {

// A cycle: each thread waits for a lock that the next holds, and the last for the first's.
using Deadlock = std::vector<const ThreadSnapshot*>;
enum class Locks : bool { monitors, monitors_and_synchronizers };
std::vector<Deadlock> find_deadlocks(std::span<const ThreadSnapshot> threads, Locks locks);

}  // namespace vm
