// A library of its own, so that only the debugger needs libedit.
#include "debug/line_editor.hpp"

#include <editline/readline.h>

#include <string>
#include <vector>

namespace {

// libedit fixes its streams at the first call, which must therefore be the one that names them.
std::vector<std::string> unsaved_lines;

}  // namespace

char* codelet_edit_line(FILE* terminal_in, FILE* terminal_out, const char* prompt) {
  rl_instream = terminal_in;
  rl_outstream = terminal_out;
  rl_readline_name = "codelet-vm";
  rl_inhibit_completion = 1;
  for (const std::string& line : unsaved_lines) add_history(line.c_str());
  unsaved_lines.clear();
  return readline(prompt);
}

void codelet_remember_line(const char* line) { unsaved_lines.emplace_back(line); }
