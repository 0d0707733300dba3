#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

// Going back is running again: the process replaces itself, and its successor goes to the earlier step.
namespace vm::debugger {

// What the debugger hands to its successor.
struct Memory {
  uint64_t target_step = 0;
  bool has_failed = false;               // A scripted command has.
  std::vector<std::string> breakpoints;  // As they were typed. A deleted one is empty.
  std::deque<std::string> script;        // The lines that are left of the command file.
  uint64_t script_line = 0;
  std::vector<std::string> history;
};

// Before the VM boots. Nothing in a first run.
std::optional<Memory> recall();
// The user has seen the program's output, so from this call to the next it goes nowhere.
void mute_program();
void unmute_program();
bool is_program_muted();
// Returns only by throwing BadCommand.
[[noreturn]] void run_again(const Memory& memory);

// One call of a native method on standard input.
struct InputRecord {
  std::string call;
  uint64_t result;
  std::string bytes;
};

// What an earlier run got from this call, if it came this far. Ends the process if that made another call.
std::optional<InputRecord> replay_input(const std::string& call);
void record_input(InputRecord record);

}  // namespace vm::debugger
