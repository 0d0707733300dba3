#pragma once

#include <termios.h>

#include <atomic>
#include <clocale>
#include <cstdio>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "debug/prompt/line_editor.hpp"
#include "trace/output_file.hpp"

namespace vm::debugger::prompt {

std::string trimmed(std::string_view line);

// Where commands come from: the command file, then the terminal. Standard input serves only if there is neither.
class Console {
 public:
  // Throws std::runtime_error, with a message for the user.
  explicit Console(std::string script_path);

  bool has_terminal() const { return terminal_in_ != nullptr; }
  bool has_script_failed() const { return has_script_failed_; }

  // Without white space at its ends. Nothing once there are no more.
  std::optional<std::string> next_command(const Completer& completer);

  // `lines` is escaped already, and each has its newline. Throws OutputError.
  void say(const std::string& lines);
  void complain(const std::string& message);
  void note_foreign_output(int descriptor, uint8_t last_byte) { output_->note_foreign_output(descriptor, last_byte); }

  // From any thread, for a process that ends while a line is being edited.
  void restore_terminal() const;
  // For the process that will not use it.
  void close();

 private:
  using File = std::unique_ptr<FILE, int (*)(FILE*)>;

  std::optional<std::string> next_line_of_script();
  std::optional<std::string> edit_line(const Completer& completer);

  std::string script_path_;
  std::deque<std::string> script_;
  size_t script_line_ = 0;
  bool has_script_failed_ = false;
  bool is_typed_ = false;  // Whether the latest command came from the terminal.

  File terminal_in_;
  File terminal_out_;
  std::optional<OutputFile> output_;
  decltype(&codelet_edit_line) edit_line_ = nullptr;
  std::vector<std::string> history_;
  locale_t users_locale_ = nullptr;
  termios usual_mode_{};
  std::atomic<bool> is_editing_ = false;
};

}  // namespace vm::debugger::prompt
