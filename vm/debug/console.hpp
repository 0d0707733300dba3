#pragma once

#include <clocale>
#include <cstdio>
#include <optional>
#include <string>

#include "debug/line_editor.hpp"
#include "debug/replay.hpp"
#include "trace/output_file.hpp"

namespace vm::debugger {

// Where commands come from: the command file, then the terminal. Standard input serves only if there is neither.
class Console {
 public:
  // Throws std::runtime_error, with a message for the user.
  Console(const std::string& script_path, Memory& memory, bool is_first_run);

  bool has_terminal() const { return terminal_in_ != nullptr; }
  bool is_typed() const { return is_typed_; }  // Whether the latest command came from the terminal.

  // Without white space at its ends. Nothing once there are no more.
  std::optional<std::string> next_command();
  // Asks at the terminal. For a command from a file, the answer is yes.
  bool confirm(const char* question);

  // `lines` is escaped already, and each has its newline.
  void say(const std::string& lines);
  void complain(const std::string& message);
  void note_foreign_output(int descriptor, uint8_t last_byte) { output_.note_foreign_output(descriptor, last_byte); }

 private:
  std::optional<std::string> edit_line(const char* prompt);

  const std::string& script_path_;
  Memory& memory_;
  FILE* terminal_in_;
  FILE* terminal_out_ = nullptr;
  OutputFile output_;
  decltype(&codelet_edit_line) edit_line_ = nullptr;
  locale_t users_locale_ = nullptr;
  bool is_typed_ = false;
};

}  // namespace vm::debugger
