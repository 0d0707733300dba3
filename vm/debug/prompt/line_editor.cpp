// A library of its own, so that only the debugger needs libedit.
#include "debug/prompt/line_editor.hpp"

#include <editline/readline.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace {

// Global, because libedit's callbacks take no argument of ours.
const vm::debugger::Completer* current_completer = nullptr;
std::vector<std::string> offers;

char* offer_at(const char* /*word*/, int index) {
  return static_cast<size_t>(index) < offers.size() ? strdup(offers[index].c_str()) : nullptr;
}

// The cursor's position counts characters, while the buffer has bytes.
std::string line_before(int cursor) {
  const std::string line = rl_line_buffer;
  size_t end = 0;
  for (; cursor > 0 && end < line.size(); cursor--) end += std::max(mblen(&line[end], line.size() - end), 1);
  return line.substr(0, end);
}

char** complete_word(const char* word, int /*start*/, int cursor) {
  rl_attempted_completion_over = 1;  // Or else it would offer the names of files.
  rl_completion_append_character = 0;
  offers = (*current_completer)(line_before(cursor));
  return rl_completion_matches(word, offer_at);
}

}  // namespace

char* codelet_edit_line(FILE* terminal_in, FILE* terminal_out, const char* prompt, std::span<const std::string> history,
                        const vm::debugger::Completer& completer) {
  static char white_space[] = " \t";
  // libedit fixes its streams at the first call of any function, so they are set first.
  rl_instream = terminal_in;
  rl_outstream = terminal_out;
  rl_readline_name = "codelet-vm";
  rl_basic_word_break_characters = rl_completer_word_break_characters = white_space;
  rl_attempted_completion_function = complete_word;
  current_completer = &completer;
  clear_history();
  for (const std::string& line : history) add_history(line.c_str());
  return readline(prompt);
}
