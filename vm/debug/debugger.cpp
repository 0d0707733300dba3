#include "debug/debugger.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

#include "base/format.hpp"
#include "base/settings/options.hpp"
#include "classfile/instruction_text.hpp"
#include "debug/bad_command.hpp"
#include "debug/input_replay.hpp"
#include "debug/views.hpp"
#include "runtime/vm_events.hpp"
#include "trace/names.hpp"
#include "trace/session.hpp"
#include "trace/value_text.hpp"

namespace vm::debugger {
namespace {

constexpr uint64_t steps_between_looks = 1000000;  // For Ctrl-C.
constexpr int bad_script_status = 2;

// Global, because a signal handler sets it.
std::atomic<bool> is_interrupted = false;

// A second Ctrl-C ends a program that takes no more steps to stop at.
void interrupt(int number) {
  if (is_interrupted.exchange(true)) _exit(128 + number);
}

// The library handles these signals in Java code, which cannot run at the prompt. So there they get their defaults.
class PromptSignals {
 public:
  PromptSignals() {
    for (size_t i = 0; i < numbers.size(); i++) {
      sigaction(numbers[i], nullptr, &saved_[i]);
      if (saved_[i].sa_handler != SIG_IGN) std::signal(numbers[i], SIG_DFL);
    }
  }
  PromptSignals(const PromptSignals&) = delete;
  PromptSignals& operator=(const PromptSignals&) = delete;
  ~PromptSignals() {
    for (size_t i = 0; i < numbers.size(); i++) sigaction(numbers[i], &saved_[i], nullptr);
  }

 private:
  static constexpr std::array numbers{SIGHUP, SIGINT, SIGTERM};
  std::array<struct sigaction, numbers.size()> saved_{};
};

}  // namespace

Debugger::Debugger(const TraceOptions& wishes, Analysis* printer)
    : printer_(printer),
      console_(wishes.commands, replay_.memory(), !replay_.is_rerun()),
      breakpoints_(replay_.memory().breakpoints),
      goal_{replay_.is_rerun() ? replay_.memory().target_step : wishes.stop_at, false},
      next_wanted_(goal_.step) {
  if (replay_.is_rerun()) replay_.mute_program();
}

void Debugger::trace(const Step& step) {
  const size_t breakpoint = goal_.heeds_breakpoints ? breakpoints_.at(step) : 0;
  if (breakpoint != 0) {
    stop_at(step, false, format("Breakpoint {}.\n", breakpoint));
  } else if (reaches_goal(step)) {
    stop_at(step, false, "");
  } else if (is_interrupted) {
    stop_at(step, false, "\nInterrupted.\n");
  }
  // The frame is about to return, and the next call could put another at the same address.
  if (step.frame.slots == goal_.frame && step.instruction().info().is_return()) goal_.frame = nullptr;
  plan_next_look(step.number);
}

bool Debugger::reaches_goal(const Step& step) const {
  if (step.number >= goal_.step) return true;
  if (step.thread != goal_.thread) return false;
  return goal_.frame == nullptr || step.frame.slots < goal_.frame ||
         (step.frame.slots == goal_.frame && !goal_.waits_for_return);
}

void Debugger::trace_exception(const ExceptionEvent& event) {
  if (event.kind != ExceptionEvent::Kind::thrown || !goal_.heeds_breakpoints) return;
  const size_t breakpoint = breakpoints_.on_exception(*Object::at(event.exception)->klass());
  if (breakpoint == 0) return;
  stop_at(event.place, true, format("Breakpoint {}: {}\n", breakpoint, exception_text(event.exception)));
  plan_next_look(event.place.number);
}

void Debugger::plan_next_look(uint64_t step) {
  if (goal_.thread != 0 || (goal_.heeds_breakpoints && !breakpoints_.is_empty())) {
    next_wanted_ = step + 1;
  } else {
    next_wanted_ = console_.has_terminal() ? std::min(goal_.step, step + steps_between_looks) : goal_.step;
  }
}

void Debugger::stop_at(const Step& step, bool has_run, const std::string& reason) {
  replay_.unmute_program();
  if (printer_ != nullptr) printer_->yield_output();
  stop_ = {step.number, has_run, step.thread, visible_frames()};
  const bool has_threads = BytecodeTracer::first_step_of_second_thread() != 0;
  console_.say(format("{}{} {}{} in {}\n{}", reason, has_run ? "After step" : "Step", step.number,
                      has_threads ? format(", thread \"{}\",", escaped(current_thread_name())) : "",
                      frame_text(step.method(), step.bci), show_instructions(step.frame, 0)));
  take_commands();
  if (has_quit_) throw StopRun{{"quit", quit_status(), has_run ? step.number : step.number - 1}, ""};
  is_interrupted = false;
  if (console_.has_terminal()) std::signal(SIGINT, interrupt);
}

void Debugger::take_commands() {
  const PromptSignals signals;
  while (stop_ && !has_quit_) {
    try {
      obey(console_.next_command().value_or("quit"));
    } catch (const BadCommand& error) {
      console_.complain(error.what());
    }
  }
}

int Debugger::quit_status() const { return replay_.memory().has_failed ? bad_script_status : 0; }

void Debugger::note_foreign_output(int descriptor, uint8_t last_byte) {
  if (!replay_.is_program_muted()) console_.note_foreign_output(descriptor, last_byte);
}

void Debugger::finish(const Ending& /*ending*/) { replay_.unmute_program(); }

void Debugger::linger(const Ending& ending) {
  const std::string_view cause = ending.cause;
  if (has_quit_ || cause == "signal" || cause == "output-failed" || cause == "not-started") return;
  console_.say(format("The run ended after {} steps: {}, status {}.\n{}", ending.steps, cause, ending.status,
                      breakpoints_.unreached()));
  stop_ = {ending.steps, true};
  take_commands();
  if (replay_.memory().has_failed) leave_process(bad_script_status);
}

std::unique_ptr<Analysis> make_debugger(const TraceOptions& wishes, Analysis* printer) {
  auto made = std::make_unique<Debugger>(wishes, printer);
  if (!options().recording.is_replayed) vm_events().native_bound.listen(replay_standard_input);
  return made;
}

}  // namespace vm::debugger
