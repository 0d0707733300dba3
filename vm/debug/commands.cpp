#include "base/format.hpp"
#include "base/settings/options.hpp"
#include "base/text/printable.hpp"
#include "debug/bad_command.hpp"
#include "debug/debugger.hpp"
#include "debug/views.hpp"
#include "trace/names.hpp"

namespace vm::debugger {
namespace {

constexpr uint64_t default_reach = 5;

uint64_t number_in(const std::string& argument, uint64_t least, std::optional<uint64_t> if_empty = {}) {
  const std::optional<uint64_t> number = argument.empty() ? if_empty : whole_number(argument);
  if (number && *number >= least) return *number;
  throw BadCommand(format("{} is not a whole number from {} up.", printable(argument), least));
}

}  // namespace

struct Debugger::Command {
  std::string_view name;
  std::string_view short_name;
  std::string_view argument;  // In brackets if it is optional.
  bool repeats;               // On an empty line.
  void (Debugger::*obey)(Argument);
  const char* help;
};

std::span<const Debugger::Command> Debugger::commands() {
  using D = Debugger;
  // clang-format off
  static constexpr Command table[] = {
      {"step",        "s",  "[N]",     true,  &D::step,              "run one bytecode, or N"},
      {"next",        "n",  "",        true,  &D::next,              "run one bytecode, and all of a call that it makes"},
      {"finish",      "f",  "",        true,  &D::finish_frame,      "run until the selected frame has returned"},
      {"continue",    "c",  "",        true,  &D::go_on,             "run until a breakpoint, Ctrl-C or the end"},
      {"goto",        "g",  "N",       false, &D::go_to,             "go to step N, forward or back, past any breakpoint"},
      {"back",        "",   "[N]",     false, &D::back,              "go back one step, or N"},
      {"break",       "b",  "PLACE",   false, &D::add_breakpoint,    "stop at METHOD, METHOD@BCI or FILE:LINE; @BCI and :LINE mean here"},
      {"catch",       "",   "[CLASS]", false, &D::catch_exception,   "stop where an exception, or one of that class, is thrown"},
      {"breakpoints", "",   "",        false, &D::list_breakpoints,  "list the breakpoints"},
      {"delete",      "d",  "[N]",     false, &D::delete_breakpoint, "remove breakpoint N, or all"},
      {"stack",       "",   "",        false, &D::stack,             "show the operand stack, top last"},
      {"locals",      "",   "",        false, &D::locals,            "show the locals"},
      {"print",       "p",  "VALUE",   false, &D::print,             "show a value and its fields: n, 2, this.rows[3], stack[0], #7, class"},
      {"backtrace",   "bt", "",        false, &D::backtrace,         "show the frames"},
      {"frame",       "",   "N",       false, &D::frame,             "select frame N"},
      {"up",          "",   "",        true,  &D::up,                "select the caller's frame"},
      {"down",        "",   "",        true,  &D::down,              "select the callee's frame"},
      {"list",        "l",  "[N]",     false, &D::list,              "show the instructions around the bci, N each way"},
      {"help",        "h",  "",        false, &D::help,              "show this list"},
      {"quit",        "q",  "",        false, &D::quit,              "end the program at once"},
  };
  // clang-format on
  return table;
}

void Debugger::obey(const std::string& typed) {
  const std::string line = typed.empty() ? repeated_ : typed;
  if (line.empty()) return;
  const size_t space = std::min(line.find_first_of(" \t"), line.size());
  const std::string name = line.substr(0, space);
  const std::string argument = line.substr(std::min(line.find_first_not_of(" \t", space), line.size()));
  repeated_.clear();
  for (const Command& command : commands()) {
    if (name != command.name && name != command.short_name) continue;
    if (command.argument.empty() && !argument.empty())
      throw BadCommand(format("`{}` takes no argument.", command.name));
    if (!command.argument.empty() && !command.argument.starts_with('[') && argument.empty()) {
      throw BadCommand(
          format("`{0}` needs an argument. Write `{0} {1}` to {2}.", command.name, command.argument, command.help));
    }
    if (command.repeats) repeated_ = line;
    return (this->*command.obey)(argument);
  }
  throw BadCommand(format("there is no command `{}`. `help` lists them.", printable(name)));
}

const Frame& Debugger::selected_frame() const {
  if (stop_->frames.empty()) throw BadCommand("the run has ended. `back` and `goto` run it again, and `quit` leaves.");
  return stop_->frames[stop_->selected];
}

void Debugger::resume(Goal goal) {
  selected_frame();  // Throws if the program has ended.
  goal_ = goal;
  stop_.reset();
}

void Debugger::step(Argument count) { resume({.step = stop_->step + number_in(count, 1, 1)}); }

void Debugger::next(Argument /*none*/) { resume({.thread = stop_->thread, .frame = selected_frame().address()}); }

void Debugger::finish_frame(Argument /*none*/) {
  resume({.thread = stop_->thread, .frame = selected_frame().address(), .waits_for_return = true});
}

void Debugger::go_on(Argument /*none*/) { resume({}); }

void Debugger::go_to(Argument number) { go_to_step(number_in(number, 1)); }

void Debugger::back(Argument count) {
  const uint64_t upcoming = stop_->step + (stop_->has_run ? 1 : 0);
  const uint64_t steps = number_in(count, 1, 1);
  if (steps >= upcoming)
    throw BadCommand(format("only {} steps have run, so there is no going back {}.", upcoming - 1, steps));
  go_to_step(upcoming - steps);
}

void Debugger::go_to_step(uint64_t target) {
  if (target > stop_->step) return resume({.step = target, .heeds_breakpoints = false});
  if (target == stop_->step && !stop_->has_run) return console_.say(format("This is step {}.\n", target));
  if (const uint64_t shared = BytecodeTracer::first_step_of_second_thread(); shared != 0 && target >= shared) {
    throw BadCommand(
        format("a second thread has run since step {}, so only earlier steps can be found again.", shared));
  }
  if (!replay_.is_rerun() && !options().recording.is_replayed) {
    console_.say(
        "Going back runs the program again, with the same standard input.\n"
        "Its file writes and other effects will repeat.\n");
    if (!console_.confirm("Go back? (y or n) ")) return;
  }
  replay_.memory().target_step = target;
  replay_.memory().breakpoints = breakpoints_.places();
  replay_.run_again();
}

void Debugger::add_breakpoint(Argument place) {
  std::string whole = place;
  if (place.starts_with('@')) whole = to_utf8(dotted_name(*selected_frame().method)) + place;
  if (place.starts_with(':')) {
    const Method& method = *selected_frame().method;
    whole = to_utf8(file_name(method).empty() ? method.holder()->external_name() : file_name(method)) + place;
  }
  console_.say(format("Breakpoint {}: {}\n", breakpoints_.add(whole), printable(whole)));
}

void Debugger::catch_exception(Argument name) { add_breakpoint(name.empty() ? "exception" : "exception " + name); }

void Debugger::list_breakpoints(Argument /*none*/) { console_.say(breakpoints_.listing()); }

void Debugger::delete_breakpoint(Argument number) {
  if (number.empty()) return breakpoints_.clear();
  breakpoints_.remove(number_in(number, 1));
}

void Debugger::stack(Argument /*none*/) { console_.say(show_stack(selected_frame())); }

void Debugger::locals(Argument /*none*/) { console_.say(show_locals(selected_frame())); }

void Debugger::print(Argument expression) { console_.say(show_expression(selected_frame(), expression)); }

void Debugger::backtrace(Argument /*none*/) {
  selected_frame();
  console_.say(show_backtrace(stop_->frames, stop_->selected));
}

void Debugger::select_frame(uint64_t index) {
  selected_frame();
  if (index >= stop_->frames.size())
    throw BadCommand(format("there is no such frame: they go from 0 to {}.", stop_->frames.size() - 1));
  stop_->selected = index;
  const Frame& chosen = selected_frame();
  console_.say(
      format("Frame {}: {}\n{}", index, frame_text(*chosen.method, chosen.bci()), show_instructions(chosen, 0)));
}

void Debugger::frame(Argument number) { select_frame(number_in(number, 0)); }

void Debugger::up(Argument /*none*/) { select_frame(stop_->selected + 1); }

void Debugger::down(Argument /*none*/) { select_frame(stop_->selected - 1); }

void Debugger::list(Argument reach) {
  console_.say(show_instructions(selected_frame(), number_in(reach, 0, default_reach)));
}

void Debugger::help(Argument /*none*/) {
  for (const Command& command : commands()) {
    console_.say(
        format("{:15}{:4}{}\n", format("{} {}", command.name, command.argument), command.short_name, command.help));
  }
  console_.say("An empty line repeats a command that moves forward, up or down.\n");
}

void Debugger::quit(Argument /*none*/) { has_quit_ = true; }

}  // namespace vm::debugger
