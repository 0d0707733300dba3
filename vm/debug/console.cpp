#include "debug/console.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

#include "base/format.hpp"
#include "base/os/companion.hpp"
#include "base/text/printable.hpp"
#include "base/text/text_lines.hpp"
#include "base/text/word_splitting.hpp"

namespace vm::debugger {
namespace {

constexpr const char* prompt = "(vm) ";
constexpr const char* editor_library = "libline_editor.so";

// These two are global for the signal handler.
pthread_t editing_thread;
std::atomic<bool> is_line_cancelled = false;

// SIGINT may go to any thread. It is passed on to the one at the prompt, to interrupt its read.
void cancel_line(int number) {
  is_line_cancelled = true;
  if (pthread_equal(pthread_self(), editing_thread) == 0) pthread_kill(editing_thread, number);
}

std::string trimmed(const std::string& line) {
  constexpr const char* space = " \t\r\n";
  const size_t first = line.find_first_not_of(space);
  return first == std::string::npos ? "" : line.substr(first, line.find_last_not_of(space) + 1 - first);
}

std::deque<std::string> lines_of_commands(std::string_view bytes) {
  const std::vector<std::string> lines = split_lines(as_utf8(bytes));
  return {lines.begin(), lines.end()};
}

std::deque<std::string> read_script(const std::string& path) {
  std::string bytes;
  FILE* file = std::fopen(path.c_str(), "rbe");
  for (int byte = 0; file != nullptr && (byte = std::getc(file)) != EOF;) bytes += static_cast<char>(byte);
  if (file == nullptr || std::ferror(file) != 0) {
    throw std::runtime_error(
        format("cannot read the commands in {}: {}.\n    Give --commands a file with one command a line.",
               printable(path), std::strerror(errno)));
  }
  std::fclose(file);
  return lines_of_commands(bytes);
}

// A byte at a time and only up to a line feed, because what follows may be the program's. UTF-16 is read whole.
std::deque<std::string> read_lines_of_standard_input() {
  std::string bytes;
  for (char byte = 0; read(STDIN_FILENO, &byte, 1) == 1;) {
    bytes += byte;
    if (byte == '\n' && !bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) break;
  }
  return lines_of_commands(bytes);
}

// A run with a command file is unattended, unless all of it happens on the terminal.
FILE* open_terminal(bool has_script) {
  if (has_script && (isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0)) return nullptr;
  return std::fopen("/dev/tty", "re");
}

}  // namespace

Console::Console(const std::string& script_path, Memory& memory, bool is_first_run)
    : script_path_(script_path),
      memory_(memory),
      terminal_in_(open_terminal(!script_path.empty())),
      output_(has_terminal() && isatty(STDOUT_FILENO) == 0 ? "/dev/tty" : "", "debugger's answers", STDOUT_FILENO) {
  if (is_first_run && !script_path.empty()) memory.script = read_script(script_path);
  if (!has_terminal()) return;
  terminal_out_ = std::fopen("/dev/tty", "we");
  edit_line_ = reinterpret_cast<decltype(edit_line_)>(companion_function(editor_library, "codelet_edit_line"));
  users_locale_ = newlocale(LC_CTYPE_MASK, "", nullptr);
}

std::optional<std::string> Console::next_command() {
  is_typed_ = memory_.script.empty() && has_terminal();
  if (is_typed_) {
    std::optional<std::string> line = edit_line(prompt);
    if (line && !line->empty()) memory_.history.push_back(*line);
    return line;
  }
  for (;;) {
    if (memory_.script.empty() && has_terminal()) return next_command();
    if (memory_.script.empty() && script_path_.empty()) memory_.script = read_lines_of_standard_input();
    if (memory_.script.empty()) return {};
    std::string line = trimmed(memory_.script.front());
    memory_.script.pop_front();
    memory_.script_line++;
    // An object's id starts with # too, but never a command.
    if (line.empty() || line.starts_with('#')) continue;
    say(prompt + printable(line) + '\n');
    return line;
  }
}

bool Console::confirm(const char* question) {
  if (!is_typed_) return true;
  const std::string answer = edit_line(question).value_or("");
  return answer == "y" || answer == "yes";
}

std::optional<std::string> Console::edit_line(const char* shown) {
  // Only this thread's locale changes, so that the program's encoding stays as it is.
  const locale_t programs_locale = uselocale(users_locale_);
  editing_thread = pthread_self();
  struct sigaction cancel {};
  struct sigaction previous {};
  cancel.sa_handler = cancel_line;
  sigaction(SIGINT, &cancel, &previous);
  is_line_cancelled = false;
  char* typed = nullptr;
  for (;; say("\n")) {
    typed = edit_line_(terminal_in_, terminal_out_, shown, memory_.history);
    if (typed != nullptr || !is_line_cancelled.exchange(false)) break;
  }
  sigaction(SIGINT, &previous, nullptr);
  uselocale(programs_locale);
  if (typed == nullptr) {
    say("\n");
    return {};
  }
  const std::string line = trimmed(typed);
  std::free(typed);
  return line;
}

void Console::say(const std::string& lines) {
  output_.write(lines);
  output_.flush();
}

void Console::complain(const std::string& message) {
  if (is_typed_) return say(message + '\n');
  memory_.has_failed = true;
  std::fputs(format("vm: {}, line {}: {}\n", script_path_.empty() ? "standard input" : printable(script_path_),
                    memory_.script_line, message)
                 .c_str(),
             stderr);
}

}  // namespace vm::debugger
