#include "base/outputs/run_inputs.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "base/settings/option_error.hpp"
#include "base/text/word_splitting.hpp"

namespace vm {
namespace {

// Empty for a pipe, which the launcher has used up.
std::string text_of_file(const std::string& path) {
  std::error_code error;
  std::ostringstream bytes;
  if (std::filesystem::is_regular_file(path, error)) bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

class InputFinder {
 public:
  explicit InputFinder(const Options& chosen) {
    add("/dev/stdin", "the program's standard input");
    add(chosen.trace.commands, "the debugger's command file");
    for (const std::string& closure : chosen.trace.closures) add(closure_parts(closure).library, "a closure's library");
    for (const std::string& entry : chosen.boot_class_path) add_path(entry, "on the boot class path");
    for (const auto& [name, value] : chosen.properties) add_property(name, value);

    add_words(chosen.arguments);
    add_words(split_at(text_of_file("/proc/self/cmdline"), '\0'));
    for (const char* variable : {"JAVA_TOOL_OPTIONS", "CODELET_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"}) {
      add_variable(variable);
    }
  }

  std::vector<RunInput> inputs;

 private:
  void add(const std::string& path, const char* role, bool is_guess = false) {
    if (!path.empty()) inputs.push_back({path, role, is_guess});
  }

  void add_path(const std::string& path, const char* role) {
    for (const std::string& entry : split_at(path, ':')) add(entry.empty() ? "." : entry, role);
  }

  // The word may be a path, or end in one, as `--input=data.txt` does.
  void add_guess(const std::string& word, const char* role) {
    add(word, role, true);
    if (const size_t equals = word.find('='); equals != std::string::npos) add(word.substr(equals + 1), role, true);
  }

  void add_property(const std::string& name, const std::string& value) {
    if (name == "java.class.path") return add_path(value, "on the class path");
    if (name == "jdk.module.path" || name == "jdk.module.upgrade.path") return add_path(value, "on the module path");
    if (name.starts_with("jdk.module.patch.")) return add_path(value.substr(value.find('=') + 1), "a module's patch");
    if (name != "sun.java.command") return add_guess(value, "named by a system property");
    // The main class or the jar comes first.
    arguments_ = value.substr(std::min(value.find(' '), value.size())) + ' ';
    for (const std::string& word : split_at(arguments_, ' ')) add_guess(word, program_argument);
  }

  void add_words(const std::vector<std::string>& words) {
    for (const std::string& word : words) {
      if (word.starts_with('@')) add_option_file(word.substr(1));
      for (const std::string_view flag : {"-XX:Flags=", "-XX:VMOptionsFile=", "-XX:CompileCommandFile="}) {
        if (word.starts_with(flag)) add_option_file(word.substr(flag.size()));
      }
      // The property does not show where an argument with spaces in it ends.
      if (word.find(' ') != std::string::npos && arguments_.find(' ' + word + ' ') != std::string::npos) {
        add_guess(word, program_argument);
      }
    }
  }

  void add_option_file(const std::string& path) {
    if (!option_files_.insert(path).second) return;
    add(path, "a file of options");
    add_words(split_argument_file(text_of_file(path)));
  }

  void add_variable(const char* name) {
    try {
      if (const char* text = std::getenv(name)) add_words(split_variable(name, text));
    } catch (const OptionError&) {
      // Then nothing has read it.
    }
  }

  static constexpr const char* program_argument = "the program, or one of its arguments";

  std::string arguments_;
  std::set<std::string> option_files_;
};

}  // namespace

std::vector<RunInput> inputs_of_run(const Options& chosen) { return InputFinder(chosen).inputs; }

}  // namespace vm
