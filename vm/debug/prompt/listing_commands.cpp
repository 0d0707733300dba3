// The commands that show the code around the selected frame.
#include <algorithm>
#include <cstdlib>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "debug/bad_command.hpp"
#include "debug/prompt/arguments.hpp"
#include "debug/prompt/commands.hpp"
#include "debug/prompt/source_lines.hpp"
#include "debug/prompt/wording.hpp"

namespace vm::debugger::prompt {
namespace {

constexpr uint64_t default_reach = 5;

const SourceText& require_source(Sources& sources, const FrameView& frame) {
  const SourceLine& line = frame.source;
  if (frame.instruction.empty()) throw BadCommand("a native method has no source line.");
  if (line.file.empty() || line.line < 1) {
    throw BadCommand(format("{} does not name its source lines. Compile it with javac -g.", frame.name));
  }
  const SourceText* text = sources.find(line, frame.is_from_jdk);
  if (text == nullptr) {
    throw BadCommand(format("{} is not found{}. `directory PATH` adds a folder or an archive to search.",
                            printable(line.path), frame.is_from_jdk ? " in the JDK's lib/src.zip" : ""));
  }
  if (static_cast<size_t>(line.line) <= text->lines.size()) return *text;
  throw BadCommand(format("{} has only {}, so it is not what line {} was compiled from.", printable(text->path),
                          counted(text->lines.size(), "line"), line.line));
}

// No shell has seen the path.
std::string with_home_folder(const std::string& path) {
  const char* home = std::getenv("HOME");
  return home != nullptr && (path == "~" || path.starts_with("~/")) ? home + path.substr(1) : path;
}

}  // namespace

void list_instructions(Dialogue& dialogue, Argument reach) {
  const uint64_t each_way = number_in(reach, 0, default_reach);
  const FrameView frame = dialogue.frame_view();
  if (frame.instruction.empty()) return dialogue.say(instruction_line(frame.bci, "", true));
  const std::vector<InstructionView> all = dialogue.engine.ask(AskInstructions{frame.method});
  const uint64_t here = std::ranges::find(all, frame.bci, &InstructionView::bci) - all.begin();
  const uint64_t first = here - std::min(here, each_way);
  std::string text;
  for (uint64_t i = first; i < std::min<uint64_t>(all.size(), here + each_way + 1); i++) {
    if (i == first || all[i].source != all[i - 1].source) {
      text += source_heading(dialogue.engine.sources, all[i].source, frame.is_from_jdk);
    }
    text += instruction_line(all[i].bci, all[i].text, i == here);
  }
  dialogue.say(text);
}

void list_source(Dialogue& dialogue, Argument reach) {
  const uint64_t each_way = number_in(reach, 0, default_reach);
  const FrameView frame = dialogue.frame_view();
  const SourceText& source = require_source(dialogue.engine.sources, frame);
  const uint64_t here = frame.source.line - 1;
  std::string text = printable(source.path) + '\n';
  for (uint64_t i = here - std::min(here, each_way); i < std::min<uint64_t>(source.lines.size(), here + each_way + 1);
       i++) {
    const std::string line = shown_source(source.lines[i]);
    text += format("{} {:4}{}{}\n", i == here ? "=>" : "  ", i + 1, line.empty() ? "" : "  ", line);
  }
  dialogue.say(text);
}

void add_directory(Dialogue& dialogue, Argument path) {
  if (!path.empty()) dialogue.engine.sources.add_root(with_home_folder(path));
  std::string roots;
  for (const std::string& root : dialogue.engine.sources.roots()) roots += (roots.empty() ? "" : ":") + printable(root);
  dialogue.say(roots.empty() ? "The source path is empty.\n" : format("Source path: {}\n", roots));
}

}  // namespace vm::debugger::prompt
