// A library of its own, so that only the debugger needs libedit.
#include "debug/line_editor.hpp"

#include <editline/readline.h>

char* codelet_edit_line(FILE* terminal_in, FILE* terminal_out, const char* prompt,
                        std::span<const std::string> history) {
  // libedit fixes its streams at the first call of any function, so they are set first.
  rl_instream = terminal_in;
  rl_outstream = terminal_out;
  rl_readline_name = "codelet-vm";
  rl_inhibit_completion = 1;
  clear_history();
  for (const std::string& line : history) add_history(line.c_str());
  return readline(prompt);
}
