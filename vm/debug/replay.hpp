#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

// Going back is running again: the process replaces itself, and its successor goes to the earlier step.
namespace vm::debugger {

// What the debugger hands to its successor.
struct Memory {
  uint64_t target_step = 0;
  bool has_failed = false;               // Whether a command from a file has failed.
  std::vector<std::string> breakpoints;  // As they were typed. A deleted one is empty.
  std::deque<std::string> script;        // The lines that are left of the command file.
  uint64_t script_line = 0;
  std::vector<std::string> history;
};

// One call of a native method on standard input.
struct InputRecord {
  std::string call;
  uint64_t result;
  std::string bytes;
};

class Replay {
 public:
  // Takes over what the previous run handed on, if there was one. It must come before the VM boots.
  Replay();

  bool is_rerun() const { return is_rerun_; }
  Memory& memory() { return memory_; }
  const Memory& memory() const { return memory_; }
  // Returns only by throwing BadCommand.
  [[noreturn]] void run_again();

  // The user has seen a rerun's output already, so it goes to /dev/null until the target step.
  void mute_program();
  void unmute_program();
  bool is_program_muted() const;

  // From any thread. What an earlier run got from this call, if it came this far. Ends the process if that run made
  // another call here.
  std::optional<InputRecord> replay_input(const std::string& call);
  void record_input(InputRecord record);

 private:
  std::vector<uint8_t> pack();

  bool is_rerun_ = false;
  Memory memory_;
  std::array<int, 3> unmuted_descriptors_{-1, -1, -1};  // By standard descriptor.
  std::mutex input_mutex_;                              // Guards the next two.
  std::vector<InputRecord> input_;
  size_t inputs_used_ = 0;
};

}  // namespace vm::debugger
