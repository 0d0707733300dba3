#include "base/settings/compile_commands.hpp"

#include <strings.h>

#include <algorithm>
#include <cstdio>
#include <span>

#include "base/format.hpp"
#include "base/text/printable.hpp"
#include "base/text/word_splitting.hpp"

namespace vm {
namespace {

// In the order of Directive.
constexpr const char* directive_names[] = {"blackhole", "compileonly", "dontinline", "exclude", "inline", "print"};

// These steer HotSpot's own compilers, and cannot change a result.
constexpr const char* tuning_commands[] = {"BackgroundCompilation",
                                           "BlockLayoutByFrequency",
                                           "CompileThresholdScaling",
                                           "ControlIntrinsic",
                                           "DisableIntrinsic",
                                           "MaxNodeLimit",
                                           "MemLimit",
                                           "NoRTMLockEliding",
                                           "RepeatCompilation",
                                           "UseRTMLockEliding",
                                           "Vectorize"};

const char* const* find_command_name(std::span<const char* const> names, const std::string& word) {
  const auto found = std::ranges::find_if(names, [&](const char* name) { return strcasecmp(name, word.c_str()) == 0; });
  return found != names.end() ? &*found : nullptr;
}

std::vector<std::string> words_of_command(std::string_view line) {
  std::string text(line.substr(0, line.find('#')));
  std::ranges::replace_if(
      text, [](char letter) { return letter == ' ' || letter == '\t'; }, ',');
  std::vector<std::string> words = split_at(text, ',');
  std::erase(words, "");
  return words;
}

std::string slashed(std::string name) {
  std::ranges::replace(name, '.', '/');
  return name;
}

// A class and its method may be one word or two, and so may the method and its descriptor. This makes them three, with
// an empty descriptor if there is none.
bool part_method_pattern(std::vector<std::string>& words) {
  const auto cut = [&](size_t index, size_t at, size_t separator) {
    words.insert(words.begin() + static_cast<ptrdiff_t>(index) + 1, words[index].substr(at + separator));
    words[index].resize(at);
  };
  if (words.empty()) return false;
  if (const size_t colons = words[0].find("::"); colons != std::string::npos) {
    cut(0, colons, 2);
  } else if (const size_t dot = words[0].rfind('.', words[0].find('(')); dot != std::string::npos) {
    cut(0, dot, 1);
  }
  if (words.size() < 2) return false;
  if (words.size() == 2 || !words[2].starts_with('(')) cut(1, std::min(words[1].find('('), words[1].size()), 0);
  const auto is_name = [](const std::string& name) { return !name.empty() && name.find('*', 1) >= name.size() - 1; };
  return is_name(words[0]) && is_name(words[1]);
}

bool matches_name(std::string_view pattern, std::string_view name) {
  const bool has_open_start = pattern.starts_with('*');
  if (has_open_start) pattern.remove_prefix(1);
  const bool has_open_end = pattern.ends_with('*');
  if (has_open_end) pattern.remove_suffix(1);
  if (has_open_start) return has_open_end ? name.find(pattern) != std::string_view::npos : name.ends_with(pattern);
  return has_open_end ? name.starts_with(pattern) : name == pattern;
}

}  // namespace

const char* CompileCommands::add(std::string_view line) {
  std::vector<std::string> words = words_of_command(line);
  if (words.empty()) return nullptr;
  std::string name = words[0];
  words.erase(words.begin());
  if (strcasecmp(name.c_str(), "quiet") == 0) {
    is_quiet_ = true;
    return nullptr;
  }
  const bool has_pattern = part_method_pattern(words);
  // The older form: option,PATTERN,NAME or option,PATTERN,TYPE,NAME,VALUE.
  if (has_pattern && strcasecmp(name.c_str(), "option") == 0 && words.size() > 3) {
    const auto named = words.begin() + (words.size() == 6 ? 4 : 3);
    name = *named;
    words.erase(words.begin() + 3, named + 1);
  }
  if (find_command_name(tuning_commands, name) != nullptr) return nullptr;
  const char* const* known = find_command_name(directive_names, name);
  if (known == nullptr)
    return "the commands here are blackhole, compileonly, dontinline, exclude, inline, print and quiet";
  if (!has_pattern) return "write the method as a/b/C.name or a.b.C::name, with a star only at an end of a name";
  if (words.size() > 4 || (words.size() == 4 && words[3] != "true" && words[3] != "false"))
    return "only true or false may follow the method";

  const Command& command = commands_.emplace_back(
      Command{static_cast<Directive>(known - directive_names), slashed(words[0]), words[1],
              slashed(words[2].substr(0, words[2].find('*'))), words.size() == 3 || words[3] == "true"});
  if (is_quiet_) return nullptr;
  echo_ += format("CompileCommand: {0} {1} bool {0} = {2}\n", *known,
                  printable(format("{}.{}{}", command.klass, command.method, command.descriptor_start)), command.is_on);
  return nullptr;
}

void CompileCommands::announce() const {
  if (echo_.empty()) return;
  std::fputs(echo_.c_str(), stdout);
  std::fflush(stdout);
}

bool CompileCommands::has(Directive directive) const {
  return std::ranges::count(commands_, directive, &Command::directive) != 0;
}

bool CompileCommands::applies(Directive directive, std::string_view klass, std::string_view method,
                              std::string_view descriptor) const {
  const auto last = std::find_if(commands_.rbegin(), commands_.rend(), [&](const Command& command) {
    return command.directive == directive && matches_name(command.klass, klass) &&
           matches_name(command.method, method) && descriptor.starts_with(command.descriptor_start);
  });
  return last != commands_.rend() && last->is_on;
}

}  // namespace vm
