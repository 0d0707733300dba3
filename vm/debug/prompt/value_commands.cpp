// The commands that show the selected frame's values.
#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "debug/bad_command.hpp"
#include "debug/prompt/arguments.hpp"
#include "debug/prompt/commands.hpp"
#include "debug/values/expression.hpp"

namespace vm::debugger::prompt {
namespace {

// A display belongs to no method, so at many stops it has no value.
std::string display_line(Dialogue& dialogue, uint64_t number, bool gives_cause) {
  const std::string& expression = dialogue.displays.at(number);
  const std::string start = format("{}: {}", number, printable(expression));
  try {
    return format("{} = {}\n", start, dialogue.engine.ask(AskValue{dialogue.frame(), expression}).value.content);
  } catch (const BadCommand& error) {
    return format("{} has no value here{}\n", start, gives_cause ? format(": {}", error.what()) : ".");
  }
}

}  // namespace

void show_stack(Dialogue& dialogue, Argument /*none*/) {
  const FrameValueViews values = dialogue.engine.ask(AskFrameValues{dialogue.frame()});
  std::string text;
  for (const ValueView& each : values.stack) text += format("{:3}  {:9} {}\n", each.index, each.type, each.brief);
  dialogue.say(text.empty() ? "The operand stack is empty.\n" : text);
}

void show_locals(Dialogue& dialogue, Argument /*none*/) {
  const FrameValueViews values = dialogue.engine.ask(AskFrameValues{dialogue.frame()});
  std::string text;
  for (const ValueView& each : values.locals) {
    text += format("{:3}  {:9} {}{}\n", each.index, each.type, each.name.empty() ? "" : each.name + " = ", each.brief);
  }
  dialogue.say(text.empty() ? "No local holds a value.\n" : text);
}

void print_value(Dialogue& dialogue, Argument expression) {
  dialogue.say(dialogue.engine.ask(AskValue{dialogue.frame(), expression}).lines);
}

void print_raw_value(Dialogue& dialogue, Argument expression) {
  dialogue.say(
      dialogue.engine.ask(AskValue{.frame = dialogue.frame(), .expression = expression, .is_raw = true}).lines);
}

void add_display(Dialogue& dialogue, Argument expression) {
  if (expression.empty() && dialogue.displays.empty()) return list_displays(dialogue, "");
  if (expression.empty()) return show_displays(dialogue);
  const Expression checked(expression);
  dialogue.displays[++dialogue.last_display] = expression;
  dialogue.say(display_line(dialogue, dialogue.last_display, true));
}

void delete_display(Dialogue& dialogue, Argument number) {
  if (number.empty()) return dialogue.displays.clear();
  if (dialogue.displays.erase(number_in(number, 1)) == 0) {
    throw BadCommand(format("there is no display {}. `info display` lists them.", number));
  }
}

void list_displays(Dialogue& dialogue, Argument /*none*/) {
  std::string text;
  for (const auto& [number, expression] : dialogue.displays)
    text += format("{:3}  {}\n", number, printable(expression));
  dialogue.say(text.empty() ? "There are no displays.\n" : text);
}

void show_displays(Dialogue& dialogue) {
  for (const auto& each : dialogue.displays) dialogue.say(display_line(dialogue, each.first, false));
}

}  // namespace vm::debugger::prompt
