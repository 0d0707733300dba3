#include "debug/prompt/source_lines.hpp"

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "debug/prompt/console.hpp"

namespace vm::debugger::prompt {

std::string shown_source(const std::string& line) {
  constexpr size_t tab_width = 4;
  constexpr size_t most_columns = 300;
  std::string shown;
  size_t column = 0;
  for (const char byte : line) {
    const bool begins_character = (byte & 0xC0) != 0x80;
    if (begins_character && column >= most_columns) return printable(shown) + "...";
    const size_t width = byte == '\t' ? tab_width - column % tab_width : 1;
    shown.append(width, byte == '\t' ? ' ' : byte);
    if (begins_character) column += width;
  }
  return printable(shown);
}

std::string source_heading(Sources& sources, const SourceLine& line, bool is_from_jdk) {
  const SourceText* text = line.line < 1 ? nullptr : sources.find(line, is_from_jdk);
  if (text == nullptr || static_cast<size_t>(line.line) > text->lines.size()) return "";
  return format("{}:{}  {}\n", printable(line.file), line.line, shown_source(trimmed(text->lines[line.line - 1])));
}

}  // namespace vm::debugger::prompt
