#pragma once

#include "base/settings/options.hpp"
#include "replay/format/run_header.hpp"

// What a run and its replay have to agree on before the VM is built.
namespace vm {

replay::RunHeader describe_run(const Options& chosen, size_t max_heap);

// Completes the user's options for a replay of that run, and finds its JDK. Throws std::runtime_error with a message
// for the user.
void prepare_replay(Options& chosen, const replay::RunHeader& run, const std::string& file);
// For one of the debugger's replays of that run: it numbers steps as the leader does, and puts nothing out.
Options options_for_follower(const Options& leader, const replay::RunHeader& run);

}  // namespace vm
