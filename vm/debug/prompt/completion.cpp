#include "debug/prompt/completion.hpp"

#include <algorithm>
#include <filesystem>

#include "base/text/printable.hpp"
#include "debug/bad_command.hpp"
#include "debug/prompt/arguments.hpp"
#include "debug/prompt/command_table.hpp"

namespace vm::debugger::prompt {
namespace {

using Words = std::vector<std::string>;

Words names_of_rows(std::span<const CommandRow> rows) {
  Words names;
  for (const CommandRow& row : rows) names.push_back(std::string(row.name) + (row.argument.empty() ? "" : " "));
  return names;
}

// In `a+rows[i].ne` it is `rows[i].ne`, and in `rows[i` it is `i`.
size_t start_of_last_operand(const std::string& word) {
  constexpr std::string_view operators = "+-*/%<>=!&|^~?:,([";
  size_t start = word.size();
  for (size_t depth = 0; start > 0; start--) {
    const char letter = word[start - 1];
    if (depth == 0 && operators.find(letter) != std::string_view::npos) break;
    if (letter == ']') depth++;
    if (letter == '[') depth--;
  }
  return start;
}

Words names_of_values(Dialogue& dialogue, const std::string& word) {
  const size_t start = start_of_last_operand(word);
  Words names = dialogue.engine.ask(AskNames{dialogue.frame(), word.substr(start)});
  for (std::string& name : names) name.insert(0, word, 0, start);
  return names;
}

Words names_of_threads(Dialogue& dialogue) {
  dialogue.require_frames();
  Words names;
  for (const ThreadView& thread : dialogue.engine.ask(AskThreads{})) names.push_back(thread.name);
  return names;
}

Words names_of_paths(const std::string& word) {
  const std::string folder = word.substr(0, word.rfind('/') + 1);
  Words names;
  std::error_code error;
  for (std::filesystem::directory_iterator each(folder.empty() ? "." : folder, error), end; each != end;
       each.increment(error)) {
    names.push_back(folder + each->path().filename().string() + (each->is_directory(error) ? "/" : ""));
  }
  return names;
}

// `before` is the part of the argument before `word`.
Words argument_words(Dialogue& dialogue, const CommandRow& row, const std::string& before, const std::string& word) {
  const auto takes = [&](std::string_view part) { return row.argument.find(part) != std::string_view::npos; };
  if (takes("VALUE") || (takes("COND") && !before.empty())) return names_of_values(dialogue, word);
  if (takes("PLACE") || takes("CLASS")) {
    if (before.empty()) return dialogue.engine.catalog.complete(word, takes("CLASS"));
    return (' ' + before + ' ').find(" if ") == std::string::npos ? Words{"if "} : names_of_values(dialogue, word);
  }
  if (!before.empty()) return {};
  if (takes("COMMAND")) return names_of_rows(command_rows());
  if (takes("TOPIC")) return names_of_rows(info_rows());
  if (takes("NAME")) return names_of_threads(dialogue);
  if (takes("PATH")) return names_of_paths(word);
  if (takes("on|off")) return {"on", "off"};
  return row.name == "goto" ? Words{"tick "} : Words{};
}

}  // namespace

std::vector<std::string> completions(Dialogue& dialogue, const std::string& line) {
  const size_t start = line.find_last_of(" \t") + 1;
  const std::string word = line.substr(start);
  const FirstWord before = split_first_word(trimmed(line.substr(0, start)));
  Words words;
  try {
    if (before.word.empty()) words = names_of_rows(command_rows());
    if (const CommandRow* row = find_row(command_rows(), before.word))
      words = argument_words(dialogue, *row, before.rest, word);
  } catch (const BadCommand&) {
    return {};
  }
  // The editor writes these to the terminal as they are.
  std::erase_if(words, [&](const std::string& each) { return !each.starts_with(word) || printable(each) != each; });
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  return words;
}

}  // namespace vm::debugger::prompt
