// The commands that set, change and list breakpoints, catches and watches.
#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/instruction_text.hpp"
#include "debug/bad_command.hpp"
#include "debug/prompt/arguments.hpp"
#include "debug/prompt/commands.hpp"
#include "debug/prompt/wording.hpp"

namespace vm::debugger::prompt {
namespace {

const char* title_of(const Breakpoint& breakpoint) { return breakpoint.watched ? "Watch" : "Breakpoint"; }

std::string definition_of(const Breakpoint& breakpoint) {
  return printable(breakpoint.condition.empty() ? breakpoint.text : breakpoint.text + " if " + breakpoint.condition);
}

void announce(const Dialogue& dialogue, const Breakpoint& added) {
  const std::string& note = added.checked.note;
  dialogue.say(format("{} {}: {}\n{}", title_of(added), added.number, definition_of(added),
                      note.empty() ? "" : format("  {}\n", note)));
}

// @BCI and :LINE are in the selected frame's method and file.
std::string whole_place(const Dialogue& dialogue, const std::string& place) {
  if (place.empty()) throw BadCommand("a place must come before the `if`, as in `break Main.run if n == 0`.");
  if (!place.starts_with('@') && !place.starts_with(':')) return place;
  const FrameView frame = dialogue.frame_view();
  if (place.starts_with('@')) return frame.name + place;
  if (frame.source.file.empty()) return with_dots(to_utf8(frame.method.holder)) + place;
  // A bare name would mean the program's file, if it has one of that name.
  return (frame.is_from_jdk ? frame.source.path : frame.source.file) + place;
}

Breakpoint& add_at_place(Dialogue& dialogue, Argument place) {
  const Conditioned parts = split_condition(place);
  return dialogue.engine.add_breakpoint(whole_place(dialogue, parts.subject), parts.condition);
}

void set_enabled(Breakpoints& breakpoints, Argument number, bool is_enabled) {
  if (!number.empty()) {
    breakpoints.at(number_in(number, 1)).is_enabled = is_enabled;
    return;
  }
  for (const auto& each : breakpoints.all()) breakpoints.at(each.first).is_enabled = is_enabled;
}

// Its class may have been loaded since, so a place that was pending is checked again.
std::string pending_state(Catalog& catalog, const Breakpoint& breakpoint) {
  if (!breakpoint.checked.is_pending || breakpoint.hits != 0) return "";
  try {
    return catalog.check(breakpoint.text).is_pending ? "pending" : "";
  } catch (const BadCommand& error) {
    return format("it cannot stop: {}", error.what());
  }
}

std::string breakpoint_row(Catalog& catalog, const Breakpoint& breakpoint) {
  std::string states;
  for (const std::string& state : std::initializer_list<std::string>{
           breakpoint.hits == 0 ? "" : "hit " + counted(breakpoint.hits, "time"),
           breakpoint.ignores == 0 ? "" : "ignores " + counted(breakpoint.ignores, "more hit"),
           breakpoint.is_temporary ? "temporary" : "",
           breakpoint.is_enabled ? "" : "disabled",
           pending_state(catalog, breakpoint),
       }) {
    if (!state.empty()) states += (states.empty() ? "  (" : ", ") + state;
  }
  return format("{:3}  {}{}{}\n", breakpoint.number, breakpoint.watched ? "watch " : "", definition_of(breakpoint),
                states.empty() ? "" : states + ')');
}

}  // namespace

void add_breakpoint(Dialogue& dialogue, Argument place) { announce(dialogue, add_at_place(dialogue, place)); }

void add_temporary_breakpoint(Dialogue& dialogue, Argument place) {
  Breakpoint& added = add_at_place(dialogue, place);
  added.is_temporary = true;
  announce(dialogue, added);
}

void catch_exception(Dialogue& dialogue, Argument name) { add_breakpoint(dialogue, trimmed("exception " + name)); }

void add_watch(Dialogue& dialogue, Argument expression) {
  const Conditioned parts = split_condition(expression);
  if (parts.subject.empty()) throw BadCommand("a value must come before the `if`, as in `watch count if new < 0`.");
  const Location location = dialogue.engine.locate(dialogue.frame(), parts.subject);
  announce(dialogue, dialogue.engine.add_watch(location, parts.subject, parts.condition));
}

void set_condition(Dialogue& dialogue, Argument number_and_condition) {
  const FirstWord parts = split_first_word(number_and_condition);
  const uint64_t number = number_in(parts.word, 1);
  dialogue.engine.breakpoints.set_condition(number, parts.rest);
  const Breakpoint& changed = dialogue.engine.breakpoints.at(number);
  dialogue.say(format("{} {}: {}\n", title_of(changed), number, definition_of(changed)));
}

void ignore_hits(Dialogue& dialogue, Argument number_and_count) {
  const FirstWord parts = split_first_word(number_and_count);
  Breakpoint& changed = dialogue.engine.breakpoints.at(number_in(parts.word, 1));
  if (parts.rest.empty()) throw BadCommand("`ignore` needs a count too. Write `ignore N COUNT`.");
  changed.ignores = number_in(parts.rest, 0);
  dialogue.say(format("{} {} lets {} pass.\n", title_of(changed), changed.number, counted(changed.ignores, "hit")));
}

void enable_breakpoint(Dialogue& dialogue, Argument number) { set_enabled(dialogue.engine.breakpoints, number, true); }

void disable_breakpoint(Dialogue& dialogue, Argument number) {
  set_enabled(dialogue.engine.breakpoints, number, false);
}

void delete_breakpoint(Dialogue& dialogue, Argument number) {
  if (number.empty()) return dialogue.engine.breakpoints.clear();
  dialogue.engine.breakpoints.remove(number_in(number, 1));
}

void list_breakpoints(Dialogue& dialogue, Argument /*none*/) {
  std::string text;
  for (const auto& each : dialogue.engine.breakpoints.all())
    text += breakpoint_row(dialogue.engine.catalog, each.second);
  dialogue.say(text.empty() ? "There are no breakpoints.\n" : text);
}

void list_watches(Dialogue& dialogue, Argument /*none*/) {
  std::string text;
  for (const auto& each : dialogue.engine.breakpoints.all()) {
    if (each.second.watched) text += breakpoint_row(dialogue.engine.catalog, each.second);
  }
  dialogue.say(text.empty() ? "There are no watches.\n" : text);
}

}  // namespace vm::debugger::prompt
