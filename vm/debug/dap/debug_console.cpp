#include "debug/dap/debug_console.hpp"

#include <algorithm>
#include <cctype>

#include "base/format.hpp"
#include "base/text/modified_utf8.hpp"
#include "base/text/word_splitting.hpp"
#include "debug/bad_command.hpp"
#include "debug/prompt/wording.hpp"

namespace vm::debugger::dap {
namespace {

constexpr std::pair<std::string_view, ConsoleLine::Command> console_commands[] = {
    {"origin", ConsoleLine::Command::origin},
    {"goto", ConsoleLine::Command::go_to},
    {"print", ConsoleLine::Command::print},
    {"help", ConsoleLine::Command::help},
};

std::string without_margins(std::string text) {
  constexpr const char* blanks = " \t\r\n";
  text.erase(0, text.find_first_not_of(blanks));
  text.erase(text.find_last_not_of(blanks) + 1);
  return text;
}

// Columns count units of UTF-16.
size_t width_of(std::string_view text) { return decode_modified_utf8(text).size(); }

std::string text_before_cursor(const Arguments& arguments, const Conventions& conventions) {
  const std::vector<std::string> lines = split_at(arguments.text("text"), '\n');
  const int64_t line = conventions.line_from_client(arguments.natural("line", conventions.first_line));
  if (line < 1 || line > std::ssize(lines)) throw BadCommand("`line` is not a line of `text`.");
  const std::string& text = lines[line - 1];
  int64_t columns = int64_t{arguments.natural("column")} - conventions.first_column;
  size_t end = 0;
  for (; end < text.size(); end++) {
    const auto byte = static_cast<uint8_t>(text[end]);
    if ((byte & 0xC0) == 0x80) continue;
    if (columns <= 0) break;
    columns -= byte >= 0xF0 ? 2 : 1;
  }
  return text.substr(0, end);
}

bool can_be_in_name(unsigned char byte) {
  return byte >= 0x80 || std::isalnum(byte) != 0 || byte == '_' || byte == '$';
}

}  // namespace

const char* const console_help =
    "VALUE, print VALUE   show a value: n, this.rows[3], stack[0], #7\n"
    "origin VALUE         follow it back to the instruction that made it\n"
    "origin               at an exception, do so for the operand that caused it\n"
    "goto N               go to step N, forward or back, past any breakpoint\n"
    "goto tick N          the same for any bytecode, also one of the JDK's";

ConsoleLine ConsoleLine::parse(const std::string& typed) {
  const std::string line = without_margins(typed);
  const std::string first = line.substr(0, line.find_first_of(" \t"));
  for (const auto& [name, command] : console_commands) {
    if (first == name) return {command, without_margins(line.substr(first.size()))};
  }
  return {Command::print, line};
}

std::string show_origin(const Origin& origin, Client& client, SourceTable& sources) {
  client.say(origin.subject);
  for (const OriginLink& link : origin.links) {
    if (link.is_minor && &link != &origin.links.back()) continue;
    client.say(format("  {}: {}", prompt::whereabouts_text(link.where), link.action),
               sources.place_of(link.where.source, link.where.is_from_jdk));
  }
  if (origin.links.empty()) return origin.remark;
  if (!origin.remark.empty()) client.say(origin.remark);
  const Position& last = origin.links.back().where.position;
  const std::string way = last.is_step() ? std::to_string(last.steps + 1) : format("tick {}", last.moment.tick);
  return format("`goto {}` leads to the last of these.", way);
}

Json complete(const Arguments& arguments, const Conventions& conventions, Engine& engine, FrameId frame) {
  const std::string text = text_before_cursor(arguments, conventions);
  const std::string stem(std::find_if_not(text.rbegin(), text.rend(), can_be_in_name).base(), text.end());
  const size_t before = text.size() - stem.size();
  Json targets = Json::array();
  const auto offer = [&](std::string_view label, const char* type) {
    targets.push_back({{"label", label},
                       {"type", type},
                       {"start", width_of(text.substr(0, before)) + conventions.first_column},
                       {"length", width_of(stem)}});
  };
  for (const auto& [name, command] : console_commands) {
    if (before == 0 && name.starts_with(stem)) offer(name, "keyword");
  }
  if (engine.stop().cause == Stop::Cause::end) return {{"targets", targets}};
  // An editor replaces only the name at the cursor, and the engine gives the whole path to it.
  const std::string word = text.substr(text.find_last_of(" \t") + 1);
  for (const std::string& whole : engine.ask(AskNames{frame, word})) {
    const std::string name(std::find_if_not(whole.rbegin(), whole.rend(), can_be_in_name).base(), whole.end());
    if (!name.empty()) offer(name, name == whole ? "variable" : "field");
  }
  return {{"targets", targets}};
}

}  // namespace vm::debugger::dap
