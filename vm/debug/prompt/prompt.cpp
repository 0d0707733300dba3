#include "debug/prompt/prompt.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <ctime>

#include "debug/bad_command.hpp"
#include "debug/prompt/command_table.hpp"
#include "debug/prompt/completion.hpp"
#include "debug/prompt/stop_report.hpp"

namespace vm::debugger {
namespace prompt {
namespace {

constexpr int failed_output_status = 1;
constexpr int bad_script_status = 2;
constexpr int signal_status_base = 128;

// These two are global for the signal handler.
Engine* interrupted_engine = nullptr;
std::atomic<time_t> interrupted_at = 0;

// Ctrl-C ends a debugger that has not answered an earlier one. A key that is pressed twice must not lose the run.
void interrupt_move(int number) {
  constexpr time_t seconds_to_answer = 2;
  if (interrupted_at == 0) interrupted_at = std::time(nullptr);
  if (std::time(nullptr) - interrupted_at > seconds_to_answer) _exit(signal_status_base + number);
  interrupted_engine->interrupt();
}

void take_interrupts(Engine& engine) {
  interrupted_engine = &engine;
  std::signal(SIGINT, interrupt_move);
  sigset_t interrupts;
  sigemptyset(&interrupts);
  sigaddset(&interrupts, SIGINT);
  pthread_sigmask(SIG_UNBLOCK, &interrupts, nullptr);
}

void take_commands(Dialogue& dialogue) {
  const Completer completer = [&](const std::string& line) { return completions(dialogue, line); };
  while (!dialogue.has_quit) {
    const std::string line = dialogue.console.next_command(completer).value_or("quit");
    interrupted_at = 0;
    dialogue.engine.withdraw_interrupt();
    try {
      obey(dialogue, line);
    } catch (const BadCommand& error) {
      dialogue.console.complain(error.what());
    }
  }
}

class PromptFront final : public Front {
 public:
  explicit PromptFront(const TraceOptions& wishes) : console_(wishes.commands) {}

  bool takes_interrupts() const override { return takes_interrupts_; }
  void leave_to_debugger() override { console_.close(); }
  void note_lost_run() override { console_.restore_terminal(); }

  void serve(Engine& engine) override {
    std::signal(SIGPIPE, SIG_IGN);
    if (takes_interrupts_) take_interrupts(engine);
    for (const std::string& fault : engine.sources.faults())
      std::fprintf(stderr, "vm: --source-path: %s\n", fault.c_str());
    try {
      Dialogue dialogue{engine, console_};
      engine.start();
      report_stop(dialogue, {});
      take_commands(dialogue);
    } catch (const OutputError& error) {
      if (!error.reader_has_left()) std::fprintf(stderr, "vm: %s\n", error.what());
      engine.quit(error.reader_has_left() ? signal_status_base + SIGPIPE : failed_output_status);
    }
    engine.quit(console_.has_script_failed() ? bad_script_status : engine.natural_status());
  }

 private:
  Console console_;
  bool takes_interrupts_ = console_.has_terminal();
};

}  // namespace
}  // namespace prompt

std::unique_ptr<Front> make_prompt(const TraceOptions& wishes) { return std::make_unique<prompt::PromptFront>(wishes); }

}  // namespace vm::debugger
