#include "debug/prompt/stop_report.hpp"

#include <algorithm>
#include <cctype>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "debug/prompt/commands.hpp"
#include "debug/prompt/source_lines.hpp"
#include "debug/prompt/wording.hpp"

namespace vm::debugger::prompt {
namespace {

std::string write_text(const WriteReport& write, bool is_backward) {
  const std::string value = write.new_value.empty() ? "" : format("  value = {}\n", write.new_value);
  switch (write.kind) {
    case WriteReport::Kind::allocated: return "  There is no earlier write: the object is allocated here.\n" + value;
    case WriteReport::Kind::frame_begins: return "  There is no earlier write: the frame begins here.\n" + value;
    case WriteReport::Kind::frame_ends: return "  Its frame has ended, so the watch is deleted.\n";
    case WriteReport::Kind::written: break;
  }
  const std::string values = format("  old = {}\n  new = {}\n", write.old_value, write.new_value);
  // Going back, the stop itself is at the writer.
  return is_backward ? values : format("{}  written at {}\n", values, whereabouts_text(write.writer));
}

std::string hits_text(const Stop& stop, const MoveFacts& move) {
  std::string text;
  for (const uint32_t number : stop.breakpoints) {
    const auto found = move.breakpoints.all().find(number);
    if (found != move.breakpoints.all().end() && found->second.watched) {
      text += format("Watch {}: {}\n", number, printable(found->second.text));
      if (stop.write && number == stop.breakpoints.front()) text += write_text(*stop.write, move.is_backward);
    } else if (stop.exception.empty()) {
      text += format("Breakpoint {}.\n", number);
    } else {
      text += format("Breakpoint {}: {}\n", number, stop.exception);
    }
  }
  if (stop.complaint.empty()) return text;
  return format("{}{}{}\n", text, text.empty() ? "" : "Its condition could not be evaluated: ", stop.complaint);
}

std::string reason_text(const Stop& stop, const MoveFacts& move) {
  switch (stop.cause) {
    case Stop::Cause::interrupted: return "\nInterrupted.\n";
    case Stop::Cause::uncaught: return format("Uncaught {}\n", stop.exception);
    case Stop::Cause::beginning: return "Reached the first step.\n";
    default: return hits_text(stop, move);
  }
}

void report_end(Dialogue& dialogue, const Stop& stop) {
  const std::string& cause = stop.end.cause;
  if (cause == "signal" || cause == "output-failed" || cause == "not-started") dialogue.engine.quit(stop.end.status);
  std::string text =
      format("The run ended after {} steps: {}, status {}.\n", stop.where.position.steps, cause, stop.end.status);
  for (const auto& [number, each] : dialogue.engine.breakpoints.all()) {
    if (each.hits != 0 || each.watched || !each.is_enabled) continue;
    text += format("Breakpoint {}, {}, was never reached{}.\n", number, printable(each.text),
                   each.condition.empty() ? "" : " with its condition true");
  }
  dialogue.say(text);
}

// The library throws most exceptions for a fault of its caller's.
void select_frame_in_scope(Dialogue& dialogue) {
  constexpr uint32_t most_searched = 2000;
  const Backtrace found = dialogue.engine.ask(AskBacktrace{dialogue.selected.thread, 0, most_searched});
  const auto nearest = std::ranges::find_if(found.frames, &FrameView::is_in_scope);
  if (nearest == found.frames.end() || nearest == found.frames.begin()) return;
  dialogue.say("That is outside the scope, so the nearest frame in scope is selected.\n");
  select_frame(dialogue, nearest - found.frames.begin());
}

}  // namespace

void report_stop(Dialogue& dialogue, const MoveFacts& move) {
  const Stop& stop = dialogue.engine.stop();
  for (const auto& [descriptor, byte] : stop.program_output) dialogue.console.note_foreign_output(descriptor, byte);
  dialogue.selected = {stop.where.position.thread, 0};
  if (stop.cause == Stop::Cause::end) return report_end(dialogue, stop);

  std::string place = whereabouts_text(stop.where) + '\n';
  place[0] = static_cast<char>(std::toupper(place[0]));
  if (move.is_by_line) {
    const FrameView frame = dialogue.frame_view();
    place += source_heading(dialogue.engine.sources, frame.source, frame.is_from_jdk);
  }
  dialogue.say(reason_text(stop, move) + place + instruction_line(stop.where.bci, stop.where.instruction, true));
  if (stop.cause == Stop::Cause::uncaught && !stop.where.position.is_in_scope) select_frame_in_scope(dialogue);
  show_displays(dialogue);
}

}  // namespace vm::debugger::prompt
