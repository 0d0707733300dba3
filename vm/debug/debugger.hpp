#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/part.hpp"
#include "base/settings/trace_options.hpp"
#include "debug/breakpoints.hpp"
#include "debug/console.hpp"
#include "debug/replay.hpp"
#include "trace/analysis.hpp"

namespace vm::debugger {

// Stops the program by not returning from a step. debugger.cpp decides where; commands.cpp obeys the user there.
class Debugger final : public Analysis, public Part<Debugger> {
 public:
  // `printer` may be null. Throws std::runtime_error, with a message for the user.
  Debugger(const TraceOptions& wishes, Analysis* printer);

  Replay& replay() { return replay_; }

  uint64_t next_wanted_step() const override { return next_wanted_; }
  void trace(const Step& step) override;
  bool wants_exceptions() const override { return true; }
  void trace_exception(const ExceptionEvent& event) override;

  bool shares_output() const override { return true; }
  void note_foreign_output(int descriptor, uint8_t last_byte) override;
  void finish(const Ending& ending) override;
  void linger(const Ending& ending) override;

 private:
  // How far to run.
  struct Goal {
    uint64_t step = no_step;
    bool heeds_breakpoints = true;
    // For `next` and `finish`: this thread's next step in a frame no deeper than `frame`, or in any if that is null.
    uint32_t thread = 0;
    const Slot* frame = nullptr;
    bool waits_for_return = false;  // For `finish`: a step in `frame` itself does not count.
  };

  struct Stop {
    uint64_t step;
    bool has_run;  // The stop is after the step: at its exception, or at the end of the run.
    uint32_t thread = 0;
    std::vector<Frame> frames = {};
    size_t selected = 0;
  };

  struct Command;
  using Argument = const std::string&;
  static std::span<const Command> commands();

  bool reaches_goal(const Step& step) const;
  void stop_at(const Step& step, bool has_run, const std::string& reason);
  void plan_next_look(uint64_t step);
  // Until one of them resumes the run, or quits.
  void take_commands();
  void obey(const std::string& line);
  int quit_status() const;

  const Frame& selected_frame() const;
  void resume(Goal goal);
  void go_to_step(uint64_t target);
  void select_frame(uint64_t index);

  void step(Argument count);
  void next(Argument /*none*/);
  void finish_frame(Argument /*none*/);
  void go_on(Argument /*none*/);
  void go_to(Argument number);
  void back(Argument count);
  void add_breakpoint(Argument place);
  void catch_exception(Argument name);
  void list_breakpoints(Argument /*none*/);
  void delete_breakpoint(Argument number);
  void stack(Argument /*none*/);
  void locals(Argument /*none*/);
  void print(Argument expression);
  void backtrace(Argument /*none*/);
  void frame(Argument number);
  void up(Argument /*none*/);
  void down(Argument /*none*/);
  void list(Argument reach);
  void help(Argument /*none*/);
  void quit(Argument /*none*/);

  Analysis* printer_;
  Replay replay_;
  Console console_;
  Breakpoints breakpoints_;
  Goal goal_;
  uint64_t next_wanted_;
  std::optional<Stop> stop_;  // While commands are taken.
  std::string repeated_;      // What an empty line does.
  bool has_quit_ = false;
};

// For Tracing, whose session then owns the debugger.
std::unique_ptr<Analysis> make_debugger(const TraceOptions& wishes, Analysis* printer);

}  // namespace vm::debugger
