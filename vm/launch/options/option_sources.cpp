#include "launch/options/option_sources.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "base/format.hpp"
#include "base/immortal.hpp"
#include "base/text/printable.hpp"
#include "base/text/word_splitting.hpp"
#include "launch/flags/hotspot_flag_table.hpp"

namespace vm {
namespace {

constexpr std::string_view flags_file_prefix = "-XX:Flags=";
constexpr std::string_view options_file_prefix = "-XX:VMOptionsFile=";
constexpr size_t largest_options_file = 16 * megabyte;

// `vm run` reads the options before the VM does. Still a variable is announced once, and a pipe is read once.
struct EarlierReading {
  std::set<std::string> announced;
  std::map<std::string, std::string> pipes;
};

std::string as_flag(const std::string& word) {
  return word.starts_with(flag_prefix) ? word : std::string(flag_prefix) + word;
}

// Every JVM of a build reads CODELET_OPTIONS, and they would write over each other's files.
void require_own_output(const std::string& word) {
  constexpr std::string_view outputs[] = {"--record=",  "--record-on-failure=", "--trace-output=", "--report=",
                                          "--profile=", "--dump-classes=",      "--dump-graph-to="};
  if (std::ranges::none_of(outputs, [&](std::string_view name) { return word.starts_with(name); })) return;
  const std::string path = word.substr(word.find('=') + 1);
  std::error_code error;
  const bool is_stream = path == "/dev/stdout" || path == "/dev/stderr" || std::filesystem::is_other(path, error);
  if (is_stream || path.find("%p") != std::string::npos) return;
  reject({word, path}, "each JVM that reads CODELET_OPTIONS would write there",
         "Put %p in the name, which stands for the process id");
}

class OptionGatherer {
 public:
  void add(std::span<const std::string> words, FlagOrigin origin) {
    for (const std::string& word : words) {
      if (!word.starts_with(options_file_prefix)) {
        words_.push_back({word, origin});
        continue;
      }
      for (std::string& inner : words_in_file(word, options_file_prefix)) {
        words_.push_back({std::move(inner), origin});
      }
    }
  }

  void add_variable(const char* name) {
    const char* text = std::getenv(name);
    if (text == nullptr) return;
    if (immortal<EarlierReading>().announced.insert(name).second) {
      std::fprintf(stderr, "Picked up %s: %s\n", name, printable(text).c_str());
    }
    add(split_variable(name, text), FlagOrigin::environment);
  }

  void add_own_variable() {
    const size_t first = words_.size();
    add_variable("CODELET_OPTIONS");
    for (const OptionWord& each : std::span(words_).subspan(first)) require_own_output(each.word);
  }

  // Of several -XX:Flags, the last counts. Its words need no -XX: before them.
  std::vector<OptionWord> finish() {
    std::string naming;
    for (const auto& [word, origin] : words_) naming = word.starts_with(flags_file_prefix) ? word : naming;
    if (naming.empty()) return std::move(words_);
    std::vector<OptionWord> first;
    for (const std::string& word : words_in_file(naming, flags_file_prefix)) {
      first.push_back({as_flag(word), FlagOrigin::flags_file});
    }
    words_.insert(words_.begin(), first.begin(), first.end());
    return std::move(words_);
  }

 private:
  static std::vector<std::string> words_in_file(const std::string& word, std::string_view prefix) {
    const OptionUse use{word, word.substr(prefix.size())};
    std::vector<std::string> words = split_options_file(use.value, read_options_file(use));
    for (const std::string& inner : words) {
      const bool nests_flags = prefix == flags_file_prefix && as_flag(inner).starts_with(flags_file_prefix);
      if (nests_flags || as_flag(inner).starts_with(options_file_prefix)) {
        reject(use, "the file names another file of options", "Name both on the command line");
      }
    }
    return words;
  }

  std::vector<OptionWord> words_;
};

}  // namespace

std::string read_options_file(const OptionUse& use) {
  auto& pipes = immortal<EarlierReading>().pipes;
  if (const auto earlier = pipes.find(use.value); earlier != pipes.end()) return earlier->second;
  std::ifstream file(use.value, std::ios::binary);
  std::string bytes;
  for (char block[4096]; file.read(block, sizeof block).gcount() > 0;) {
    bytes.append(block, file.gcount());
    if (bytes.size() > largest_options_file) reject(use, "the file is too large to hold options", "Check the path");
  }
  if (!file.eof()) reject(use, format("cannot read the file: {}", std::strerror(errno)), "Check the path");
  if (std::error_code error; !std::filesystem::is_regular_file(use.value, error)) pipes[use.value] = bytes;
  return bytes;
}

std::vector<OptionWord> gather_options(std::span<const std::string> given) {
  OptionGatherer gatherer;
  gatherer.add_variable("JAVA_TOOL_OPTIONS");
  gatherer.add_own_variable();
  gatherer.add(given, FlagOrigin::command_line);
  gatherer.add_variable("_JAVA_OPTIONS");
  return gatherer.finish();
}

}  // namespace vm
