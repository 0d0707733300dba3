// The commands that list and select frames.
#include "base/format.hpp"
#include "debug/bad_command.hpp"
#include "debug/prompt/arguments.hpp"
#include "debug/prompt/commands.hpp"
#include "debug/prompt/wording.hpp"

namespace vm::debugger::prompt {

void show_backtrace(Dialogue& dialogue, Argument /*none*/) {
  constexpr uint32_t most_frames = 200;
  const FrameId selected = dialogue.frame();
  const Backtrace found = dialogue.engine.ask(AskBacktrace{selected.thread, 0, selected.depth + most_frames});
  std::string text;
  for (size_t i = 0; i < found.frames.size(); i++) {
    const FrameView& frame = found.frames[i];
    text += format("{} {:3}  {} bci {}\n", i == selected.depth ? "=>" : "  ", i, frame.text, frame.bci);
  }
  if (found.frames.size() < found.total) text += format("   and {} more\n", found.total - found.frames.size());
  dialogue.say(text.empty() ? "This thread has no frames.\n" : text);
}

void select_frame(Dialogue& dialogue, uint64_t depth) {
  const uint32_t total = dialogue.engine.ask(AskBacktrace{dialogue.frame().thread}).total;
  if (total != 0 && depth >= total)
    throw BadCommand(format("there is no such frame: they go from 0 to {}.", total - 1));
  if (total != 0) dialogue.selected.depth = static_cast<uint32_t>(depth);
  const FrameView frame = dialogue.frame_view();
  dialogue.say(format("Frame {}: {}\n{}", depth, frame.text, instruction_line(frame.bci, frame.instruction, true)));
}

void go_to_frame(Dialogue& dialogue, Argument number) { select_frame(dialogue, number_in(number, 0)); }

void go_up(Dialogue& dialogue, Argument /*none*/) { select_frame(dialogue, uint64_t{dialogue.selected.depth} + 1); }

void go_down(Dialogue& dialogue, Argument /*none*/) { select_frame(dialogue, uint64_t{dialogue.selected.depth} - 1); }

}  // namespace vm::debugger::prompt
