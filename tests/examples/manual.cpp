#include "examples/manual.hpp"

#include <algorithm>
#include <regex>
#include <span>
#include <sstream>
#include <string_view>

namespace vm::test {
namespace {

constexpr std::string_view ellipsis = "...";

std::string unindented(const std::string& line) {
  return line.substr(std::min(line.find_first_not_of(' '), line.size()));
}

bool text_matches(std::string_view printed, std::string_view shown) {
  const size_t gap = shown.find(ellipsis);
  if (gap == std::string_view::npos) return printed == shown;
  if (!printed.starts_with(shown.substr(0, gap))) return false;
  for (size_t rest = gap; rest <= printed.size(); rest++) {
    if (text_matches(printed.substr(rest), shown.substr(gap + ellipsis.size()))) return true;
  }
  return false;
}

bool lines_match(std::span<const std::string> printed, std::span<const std::string> shown) {
  if (shown.empty()) return printed.empty();
  if (shown[0] != ellipsis) {
    return !printed.empty() && text_matches(printed[0], shown[0]) && lines_match(printed.subspan(1), shown.subspan(1));
  }
  for (size_t skipped = 0; skipped <= printed.size(); skipped++) {
    if (lines_match(printed.subspan(skipped), shown.subspan(1))) return true;
  }
  return false;
}

Lines without_addresses(Lines lines) {
  const std::regex address("0x[0-9a-f]{8,}");
  for (std::string& line : lines) line = std::regex_replace(line, address, "ADDRESS");
  return lines;
}

}  // namespace

std::vector<ShownCommand> Block::commands() const {
  constexpr std::string_view debugger_prompt = "(vm) ";
  std::vector<ShownCommand> found;
  for (const std::string& each : lines) {
    if (!found.empty() && found.back().text.ends_with('\\')) {
      found.back().text += '\n' + each;
    } else if (!shows_output()) {
      if (!each.empty()) found.push_back({each, "", {}});
    } else if (each.starts_with("$ ")) {
      found.push_back({each.substr(2), "", {}});
    } else {
      if (each.starts_with(debugger_prompt)) found.back().input += each.substr(debugger_prompt.size()) + '\n';
      found.back().output.push_back(each);
    }
  }
  return found;
}

Lines lines_of(const std::string& text) {
  std::istringstream stream(text);
  Lines lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::vector<Block> blocks_of(const std::string& page) {
  constexpr std::string_view fence = "```";
  const std::regex comment(" *<!-- (.*) -->");
  const Lines lines = lines_of(page);
  std::vector<Block> blocks;
  for (size_t i = 0; i < lines.size(); i++) {
    if (!unindented(lines[i]).starts_with(fence)) continue;
    const size_t indent = lines[i].find(fence);
    Block& block = blocks.emplace_back();
    block.line = static_cast<int>(i) + 1;
    block.language = lines[i].substr(indent + fence.size());
    if (std::smatch note; i > 0 && std::regex_match(lines[i - 1], note, comment)) block.note = note[1];
    while (unindented(lines.at(++i)) != fence)
      block.lines.push_back(lines[i].substr(std::min(indent, lines[i].size())));
  }
  return blocks;
}

bool is_shown_by(const Lines& printed, const Lines& shown) {
  return lines_match(without_addresses(printed), without_addresses(shown));
}

bool is_quoted_from(const Lines& quoted, const Lines& file) {
  const auto same = [](const std::string& left, const std::string& right) {
    return unindented(left) == unindented(right);
  };
  return std::search(file.begin(), file.end(), quoted.begin(), quoted.end(), same) != file.end();
}

}  // namespace vm::test
