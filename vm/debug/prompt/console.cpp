#include "debug/prompt/console.hpp"

#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <utility>

#include "base/format.hpp"
#include "base/os/companion.hpp"
#include "base/text/printable.hpp"
#include "base/text/text_lines.hpp"
#include "base/text/word_splitting.hpp"

namespace vm::debugger::prompt {
namespace {

constexpr const char* prompt_text = "(vm) ";
constexpr const char* editor_library = "libline_editor.so";

// These two are global for the signal handler.
pthread_t editing_thread;
std::atomic<bool> is_line_cancelled = false;

void set_alarm(suseconds_t microseconds) {
  const itimerval once{.it_interval = {}, .it_value = {0, microseconds}};
  setitimer(ITIMER_REAL, &once, nullptr);
}

// SIGINT may go to any thread. It is passed on to the one at the prompt, to interrupt its read. That may not have begun
// yet, so an alarm repeats the signal until the editor has returned.
void cancel_line(int number) {
  constexpr suseconds_t until_repeated = 50000;
  is_line_cancelled = true;
  if (pthread_equal(pthread_self(), editing_thread) == 0)
    return static_cast<void>(pthread_kill(editing_thread, number));
  set_alarm(until_repeated);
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

std::string trimmed(std::string_view line) {
  constexpr const char* space = " \t\r\n";
  const size_t first = line.find_first_not_of(space);
  return std::string(first == std::string::npos ? "" : line.substr(first, line.find_last_not_of(space) + 1 - first));
}

Console::Console(std::string script_path)
    : script_path_(std::move(script_path)),
      terminal_in_(open_terminal(!script_path_.empty()), std::fclose),
      terminal_out_(has_terminal() ? std::fopen("/dev/tty", "we") : nullptr, std::fclose) {
  if (terminal_out_ == nullptr) terminal_in_.reset();
  const bool is_output_redirected = has_terminal() && isatty(STDOUT_FILENO) == 0;
  output_.emplace("", "debugger's answers", is_output_redirected ? fileno(terminal_out_.get()) : STDOUT_FILENO);
  if (!script_path_.empty()) script_ = read_script(script_path_);
  if (!has_terminal()) return;
  edit_line_ = reinterpret_cast<decltype(edit_line_)>(companion_function(editor_library, "codelet_edit_line"));
  users_locale_ = newlocale(LC_CTYPE_MASK, "", nullptr);
}

std::optional<std::string> Console::next_command(const Completer& completer) {
  std::optional<std::string> line = next_line_of_script();
  is_typed_ = !line && has_terminal();
  if (line) say(prompt_text + printable(*line) + '\n');
  if (!is_typed_) return line;
  line = edit_line(completer);
  if (line && !line->empty()) history_.push_back(*line);
  return line;
}

std::optional<std::string> Console::next_line_of_script() {
  for (;;) {
    if (script_.empty() && script_path_.empty() && !has_terminal()) script_ = read_lines_of_standard_input();
    if (script_.empty()) return {};
    std::string line = trimmed(script_.front());
    script_.pop_front();
    script_line_++;
    // An object's id starts with # too, but never a command.
    if (!line.empty() && !line.starts_with('#')) return line;
  }
}

std::optional<std::string> Console::edit_line(const Completer& completer) {
  // Only the editor needs the user's locale, to tell where a character ends.
  const locale_t usual_locale = uselocale(users_locale_);
  editing_thread = pthread_self();
  struct sigaction cancel {};
  struct sigaction previous {};
  cancel.sa_handler = cancel_line;
  sigaction(SIGALRM, &cancel, nullptr);
  sigaction(SIGINT, &cancel, &previous);
  is_line_cancelled = false;
  is_editing_ = tcgetattr(fileno(terminal_in_.get()), &usual_mode_) == 0;
  char* typed = nullptr;
  for (;; say("\n")) {
    typed = edit_line_(terminal_in_.get(), terminal_out_.get(), prompt_text, history_, completer);
    set_alarm(0);
    if (typed != nullptr || !is_line_cancelled.exchange(false)) break;
  }
  is_editing_ = false;
  sigaction(SIGINT, &previous, nullptr);
  std::signal(SIGALRM, SIG_IGN);
  uselocale(usual_locale);
  if (typed == nullptr) {
    say("\n");
    return {};
  }
  const std::string line = trimmed(typed);
  std::free(typed);
  return line;
}

void Console::say(const std::string& lines) {
  if (lines.empty()) return;
  output_->write(lines);
  output_->flush();
}

void Console::complain(const std::string& message) {
  if (is_typed_) return say(message + '\n');
  has_script_failed_ = true;
  const std::string script = script_path_.empty() ? "standard input" : printable(script_path_);
  std::fputs(format("vm: {}, line {}: {}\n", script, script_line_, message).c_str(), stderr);
}

void Console::restore_terminal() const {
  if (is_editing_) tcsetattr(fileno_unlocked(terminal_in_.get()), TCSANOW, &usual_mode_);
}

void Console::close() {
  output_.reset();
  terminal_in_.reset();
  terminal_out_.reset();
}

}  // namespace vm::debugger::prompt
