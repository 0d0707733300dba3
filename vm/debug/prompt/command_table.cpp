#include "debug/prompt/command_table.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "debug/bad_command.hpp"
#include "debug/places/nearest_names.hpp"
#include "debug/prompt/arguments.hpp"
#include "debug/prompt/commands.hpp"

namespace vm::debugger::prompt {
namespace {

using Stride = Move::Stride;
enum class Unit { bytecode, line };

template <Stride stride, Unit unit = Unit::bytecode>
void ahead(Dialogue& dialogue, Argument count) {
  make_move(dialogue, {.stride = stride, .is_by_line = unit == Unit::line}, count);
}

template <Stride stride, Unit unit = Unit::bytecode>
void back(Dialogue& dialogue, Argument count) {
  make_move(dialogue, {.stride = stride, .is_backward = true, .is_by_line = unit == Unit::line}, count);
}

void quit(Dialogue& dialogue, Argument /*none*/) { dialogue.has_quit = true; }
void show_info(Dialogue& dialogue, Argument topic);
void show_help(Dialogue& dialogue, Argument name);

// clang-format off
constexpr CommandRow command_table[] = {
    {"step",              "s",   "[N]",         true,  ahead<Stride::steps>,            "run one bytecode, or N"},
    {"next",              "n",   "",            true,  ahead<Stride::over>,             "run one bytecode, and all of a call that it makes"},
    {"step-line",         "sl",  "",            true,  ahead<Stride::into, Unit::line>, "run to the next source line, also into a call"},
    {"next-line",         "nl",  "",            true,  ahead<Stride::over, Unit::line>, "run to the next source line, past any call"},
    {"finish",            "f",   "",            true,  ahead<Stride::out>,              "run until the selected frame has returned"},
    {"continue",          "c",   "",            true,  ahead<Stride::run>,              "run until a breakpoint, Ctrl-C or the end"},
    {"back",              "",    "[N]",         true,  back<Stride::steps>,             "go back one step, or N"},
    {"reverse-step",      "rs",  "[N]",         true,  back<Stride::steps>,             "the same as `back`"},
    {"reverse-next",      "rn",  "",            true,  back<Stride::over>,              "go back one bytecode, and over all of a call"},
    {"reverse-step-line", "rsl", "",            true,  back<Stride::into, Unit::line>,  "go back one source line, also into a call"},
    {"reverse-next-line", "rnl", "",            true,  back<Stride::over, Unit::line>,  "go back one source line, past any call"},
    {"reverse-finish",    "rf",  "",            true,  back<Stride::out>,               "go back to the call of the selected frame"},
    {"reverse-continue",  "rc",  "",            true,  back<Stride::run>,               "go back to a breakpoint, a watched write or the first step"},
    {"stepi",             "si",  "[N]",         true,  ahead<Stride::steps>,            "the same as `step`"},
    {"nexti",             "ni",  "",            true,  ahead<Stride::over>,             "the same as `next`"},
    {"reverse-stepi",     "rsi", "[N]",         true,  back<Stride::steps>,             "the same as `back`"},
    {"reverse-nexti",     "rni", "",            true,  back<Stride::over>,              "the same as `reverse-next`"},
    {"goto",              "g",   "N",           false, go_to,                           "go to step N, or to `tick N`, forward or back, past any breakpoint"},
    {"library",           "",    "[on|off]",    false, see_library,                     "step and catch outside the scope too, as in the JDK"},
    {"break",             "b",   "PLACE",       false, add_breakpoint,                  "stop at METHOD, METHOD@BCI or FILE:LINE; @BCI and :LINE mean here"},
    {"tbreak",            "tb",  "PLACE",       false, add_temporary_breakpoint,        "stop there only once"},
    {"catch",             "",    "[CLASS]",     false, catch_exception,                 "stop where an exception, or one of that class, is thrown"},
    {"watch",             "",    "VALUE",       false, add_watch,                       "stop where a field, a static, an element or a local is written"},
    {"condition",         "",    "N [COND]",    false, set_condition,                   "let breakpoint N stop only if COND is true, or always"},
    {"ignore",            "",    "N COUNT",     false, ignore_hits,                     "let breakpoint N pass that many hits"},
    {"disable",           "",    "[N]",         false, disable_breakpoint,              "turn off breakpoint N, or all"},
    {"enable",            "",    "[N]",         false, enable_breakpoint,               "turn on breakpoint N, or all"},
    {"breakpoints",       "",    "",            false, list_breakpoints,                "list the breakpoints"},
    {"delete",            "d",   "[N]",         false, delete_breakpoint,               "remove breakpoint N, or all"},
    {"stack",             "",    "",            false, show_stack,                      "show the operand stack, top last"},
    {"locals",            "",    "",            false, show_locals,                     "show the locals"},
    {"print",             "p",   "VALUE",       false, print_value,                     "show a value and its fields: n, 2, this.rows[3], stack[0], #7, class"},
    {"print/raw",         "p/r", "VALUE",       false, print_raw_value,                 "show the fields even of a string, a box or a collection"},
    {"display",           "",    "[VALUE]",     false, add_display,                     "show a value at every stop"},
    {"undisplay",         "",    "[N]",         false, delete_display,                  "remove display N, or all"},
    {"origin",            "",    "[VALUE]",     false, show_origin,                     "follow a value, or an exception's cause, back to where it was made"},
    {"origin/all",        "",    "[VALUE]",     false, show_whole_origin,               "the same, with every copy inside the library"},
    {"backtrace",         "bt",  "",            false, show_backtrace,                  "show the frames"},
    {"where",             "",    "",            false, show_backtrace,                  "the same as `backtrace`"},
    {"frame",             "",    "N",           false, go_to_frame,                     "select frame N"},
    {"up",                "",    "",            true,  go_up,                           "select the caller's frame"},
    {"down",              "",    "",            true,  go_down,                         "select the callee's frame"},
    {"threads",           "",    "",            false, list_threads,                    "list the threads"},
    {"thread",            "t",   "[N|NAME]",    false, select_thread,                   "select a thread, for its frames and for `next` and `finish`"},
    {"locks",             "",    "",            false, list_locks,                      "show who holds each lock, and who waits"},
    {"list",              "l",   "[N]",         false, list_instructions,               "show the instructions around the bci, N each way, with their source"},
    {"source",            "",    "[N]",         false, list_source,                     "show the source around the line, N lines each way"},
    {"directory",         "dir", "[PATH]",      false, add_directory,                   "look for sources in that folder or archive first"},
    {"info",              "i",   "TOPIC",       false, show_info,                       "list the breakpoints, watchpoints, display, locals or threads"},
    {"help",              "h",   "[COMMAND]",   false, show_help,                       "show this list"},
    {"quit",              "q",   "",            false, quit,                            "end the program at once"},
};

constexpr CommandRow info_table[] = {
    {"breakpoints", "b",     "", false, list_breakpoints, ""},
    {"watchpoints", "watch", "", false, list_watches,     ""},
    {"display",     "",      "", false, list_displays,    ""},
    {"locals",      "",      "", false, show_locals,      ""},
    {"threads",     "",      "", false, list_threads,     ""},
};
// clang-format on

// gdb takes any beginning of a name, so its users are offered the names that begin so.
std::string offer_of_rows(std::span<const CommandRow> rows, const std::string& typed) {
  std::vector<std::string> names;
  std::vector<std::string> begun;
  for (const CommandRow& row : rows) {
    names.emplace_back(row.name);
    if (row.name.starts_with(typed) && begun.size() < most_offers) begun.emplace_back(row.name);
  }
  return offer_of(begun.empty() ? nearest_names(typed, names) : begun);
}

const CommandRow& command_named(const std::string& name) {
  if (const CommandRow* row = find_row(command_table, name)) return *row;
  throw BadCommand(
      format("there is no command `{}`.{} `help` lists them.", printable(name), offer_of_rows(command_table, name)));
}

void show_info(Dialogue& dialogue, Argument topic) {
  if (const CommandRow* row = find_row(info_table, topic == "break" ? "b" : topic)) return row->obey(dialogue, "");
  throw BadCommand(format("there is no `info {}`.{} `help info` lists the topics.", printable(topic),
                          offer_of_rows(info_table, topic)));
}

std::string help_line(const CommandRow& row) {
  return format("{:21}{:5}{}\n", format("{} {}", row.name, row.argument), row.short_name, row.help);
}

void show_help(Dialogue& dialogue, Argument name) {
  if (!name.empty()) return dialogue.say(help_line(command_named(name)));
  std::string text;
  for (const CommandRow& row : command_table) text += help_line(row);
  dialogue.say(text +
               "`if COND` may follow break, tbreak, catch and watch. A watch's condition may use `old` and `new`.\n"
               "An empty line repeats a move, up or down. Tab completes commands, places and values.\n");
}

}  // namespace

std::span<const CommandRow> command_rows() { return command_table; }

std::span<const CommandRow> info_rows() { return info_table; }

const CommandRow* find_row(std::span<const CommandRow> rows, std::string_view name) {
  const auto found =
      std::ranges::find_if(rows, [&](const CommandRow& row) { return name == row.name || name == row.short_name; });
  return name.empty() || found == rows.end() ? nullptr : &*found;
}

void obey(Dialogue& dialogue, const std::string& typed) {
  const std::string line = typed.empty() ? dialogue.repeated : typed;
  if (line.empty()) return;
  dialogue.repeated.clear();
  const FirstWord parts = split_first_word(line);
  const CommandRow& row = command_named(parts.word);
  if (row.argument.empty() && !parts.rest.empty()) throw BadCommand(format("`{}` takes no argument.", row.name));
  if (!row.argument.empty() && !row.argument.starts_with('[') && parts.rest.empty()) {
    throw BadCommand(format("`{0}` needs an argument. Write `{0} {1}` to {2}.", row.name, row.argument, row.help));
  }
  if (row.repeats) dialogue.repeated = line;
  row.obey(dialogue, parts.rest);
}

}  // namespace vm::debugger::prompt
