#pragma once

#include <memory>
#include <string>

#include "debug/engine/breakpoints.hpp"
#include "debug/engine/stop.hpp"
#include "debug/places/catalog.hpp"
#include "debug/places/sources.hpp"
#include "debug/protocol/questions_json.hpp"

namespace vm::debugger {

class Timeline;

struct Move {
  enum class Stride : uint8_t {
    steps,  // `count` bytecodes, of whichever threads. Going back, it passes breakpoints.
    into,   // The thread's next bytecode or line, in any frame.
    over,   // The same, but not in a frame that `frame` calls.
    out,    // Until `frame` has returned. Going back, to its call.
    run,    // Until a breakpoint.
  };

  Stride stride = Stride::run;
  bool is_backward = false;
  bool is_by_line = false;
  uint64_t count = 1;
  FrameId frame = {};
  bool includes_start = false;  // A breakpoint at the current position stops it too.
};

// The debugger, for the prompt and for the Debug Adapter Protocol. One thread uses it. Whatever the user may have got
// wrong throws BadCommand, and leaves the run where it was.
class Engine {
 public:
  // The options are the run's, and outlive it.
  Engine(const Options& run, Timeline& timeline);
  ~Engine();

  // Comes first, and runs to the step of --stop-at.
  const Stop& start();
  const Stop& stop() const { return stop_; }
  const Stop& move(const Move& move);
  // These two pass breakpoints.
  const Stop& go_to_step(uint64_t step);
  const Stop& go_to_tick(uint64_t tick);

  // From any thread, or a signal handler. The move under way stops soon, and origin() returns what it has found. Going
  // back, it stops where it began. The wish stays until it is withdrawn.
  void interrupt();
  void withdraw_interrupt();

  // For protocol/questions.hpp.
  template <typename Question>
  typename Question::Answer ask(const Question& question) {
    return exchange(Message::of(question)).template get<typename Question::Answer>();
  }

  Breakpoint& add_breakpoint(const std::string& place, const std::string& condition = {});
  Breakpoint& add_breakpoint(const MethodName& method, uint32_t bci, const std::string& condition = {});
  Breakpoint& add_watch(const Location& location, const std::string& text, const std::string& condition = {});
  // What a watch of that expression would be on.
  Location locate(FrameId frame, const std::string& expression);
  // With no expression, of the operand for which the current exception was thrown. The run stays where it is.
  Origin origin(FrameId frame, const std::string& expression);

  // The run's own status if it has ended or its first thread has died, and otherwise 0.
  int natural_status() const;
  // Ends every other process of the debugger, and lets the user's end with that status. Then it ends this one.
  [[noreturn]] void quit(int status);

  const Options& run_options;
  Breakpoints breakpoints;
  Catalog catalog;
  Sources sources;
  // Whether stepping and catching stop outside the scope. From a frame outside it, stepping does so anyway.
  bool sees_library = false;
  bool stops_at_uncaught = true;

 private:
  class Mover;

  Json exchange(const Message& question);
  // The first explains the loss of a follower, and the second also notes where the work has stopped.
  template <typename Work>
  auto with_followers(Work work);
  template <typename Work>
  const Stop& arrive(Work work);

  Timeline& timeline_;
  std::unique_ptr<Mover> mover_;
  Stop stop_;
};

}  // namespace vm::debugger
