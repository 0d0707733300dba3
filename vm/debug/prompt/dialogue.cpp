#include "debug/prompt/dialogue.hpp"

#include "debug/bad_command.hpp"

namespace vm::debugger::prompt {

void Dialogue::require_frames() const {
  if (has_run_ended() && !engine.stop().end.leaves_threads()) throw BadCommand(run_has_ended);
}

FrameId Dialogue::frame() const {
  require_frames();
  return selected;
}

FrameView Dialogue::frame_view() const {
  Backtrace found = engine.ask(AskBacktrace{frame().thread, selected.depth, 1});
  if (found.frames.empty()) throw BadCommand("this thread has no frames. `threads` lists the others.");
  return std::move(found.frames.front());
}

}  // namespace vm::debugger::prompt
