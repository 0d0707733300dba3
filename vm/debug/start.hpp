#pragma once

#include <functional>

#include "base/settings/options.hpp"
#include "debug/target/link.hpp"

namespace vm::debugger {

// In a process that has no VM yet: replays that recording as a follower. It returns only if that fails.
using FollowerStart = std::function<void(Link link, OpenFile recording)>;

// Before the VM is built: forks the debugger's process, and makes this one the leader. Throws std::runtime_error, with
// a message for the user.
Link start_debugger(const Options& chosen, const FollowerStart& start_follower);

}  // namespace vm::debugger
