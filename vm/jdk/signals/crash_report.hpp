#pragma once

#include <csignal>
#include <optional>

#include "arch/machine_state.hpp"

namespace vm {

// What the crashing thread prints on standard error, in this order. It leaves the thread unfit to go on.
class CrashReport {
 public:
  CrashReport(const siginfo_t& signal, MachineState fault) : signal_(signal), fault_(fault) {}

  // Prints nothing. It tells the tracer how far the last run of bytecodes had come.
  void anchor_faulting_read() const;
  void print_signal() const;
  static void print_native_message(const char* message);
  void print_machine_stack();
  static void print_thread();
  void print_java_stack() const;

  // Takes no lock and allocates nothing.
  [[gnu::format(printf, 1, 2)]] static void say(const char* pattern, ...);

 private:
  void note_machine_frame(MachineState state);

  const siginfo_t& signal_;
  MachineState fault_;
  int machine_frames_ = 0;
  std::optional<MachineState> generated_;  // The newest frame of generated code.
};

}  // namespace vm
