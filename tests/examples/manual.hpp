// Finds the examples in a page of the manual. docs/testing.md says how they are written.
#pragma once

#include <string>
#include <vector>

namespace vm::test {

using Lines = std::vector<std::string>;

struct ShownCommand {
  std::string text;
  std::string input;  // What is typed at the debugger's prompt.
  Lines output;
};

// A fenced block.
struct Block {
  int line = 0;
  std::string language;
  std::string note;  // The text of a comment on the line before.
  Lines lines;

  bool is_example() const { return language.empty() || language == "sh"; }
  // Otherwise each line is a command, and only its status is checked.
  bool shows_output() const { return !lines.empty() && lines.front().starts_with("$ "); }
  std::vector<ShownCommand> commands() const;
};

Lines lines_of(const std::string& text);
std::vector<Block> blocks_of(const std::string& page);

// A line `...` stands for any lines, and `...` within a line for any text. Any two addresses are equal.
bool is_shown_by(const Lines& printed, const Lines& shown);

// Whether the lines follow each other in the file, whatever their indentation.
bool is_quoted_from(const Lines& quoted, const Lines& file);

}  // namespace vm::test
