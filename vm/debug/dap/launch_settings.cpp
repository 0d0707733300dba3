#include "debug/dap/launch_settings.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "base/format.hpp"
#include "base/os/open_file.hpp"
#include "base/text/printable.hpp"
#include "debug/bad_command.hpp"

namespace vm::debugger::dap {
namespace {

std::vector<std::string> debug_words(const Arguments& launch) {
  std::vector<std::string> words = launch.texts("vmArgs");
  const std::string program = launch.text("program", "");
  const std::string recording = launch.text("replay", "");
  const std::vector<std::string> class_path = launch.texts("classPath");
  const std::vector<std::string> arguments = launch.texts("args");
  if (!recording.empty()) {
    if (!program.empty() || !class_path.empty() || !arguments.empty() || !launch.text("stdin", "").empty()) {
      throw BadCommand("`replay` takes no `program`, `args`, `classPath` or `stdin`: the recording has them.");
    }
    words.push_back("--replay=" + recording);
    return words;
  }
  if (program.empty()) {
    throw BadCommand("there is nothing to debug. Give `program`, such as \"Main.class\", or a recording as `replay`.");
  }
  if (program.starts_with('-')) throw BadCommand("`program` begins with a dash. Options go in `vmArgs`.");
  if (!class_path.empty()) {
    std::string joined;
    for (const std::string& entry : class_path) joined += ':' + entry;
    words.push_back("--class-path=" + joined.substr(1));
  }
  // One @ would name a file of arguments.
  words.push_back(program.starts_with('@') ? '@' + program : program);
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

[[noreturn]] void refuse_path(const char* argument, const std::string& path, int error) {
  throw BadCommand(format("`{}`: cannot open {}: {}.", argument, printable(path), std::strerror(error)));
}

}  // namespace

LaunchSettings LaunchSettings::of(const Arguments& launch) {
  LaunchSettings settings;
  settings.words = debug_words(launch);
  settings.folder = launch.text("cwd", "");
  settings.input = launch.text("stdin", "");
  settings.source_paths = launch.texts("sourcePaths");
  settings.never_stops = launch.flag("noDebug", false);
  settings.stops_on_entry = launch.flag("stopOnEntry", false) && !settings.never_stops;
  settings.stops_at_end = launch.flag("stopAtEnd", false) && !settings.never_stops;
  settings.sees_library = !launch.flag("justMyCode", true);
  if (!launch.has("env")) return settings;
  const Arguments variables = launch.object("env");
  for (const std::string& name : variables.names()) {
    if (name.empty() || name.find('=') != name.npos || name.find('\0') != name.npos) {
      throw BadCommand(format("`env`: \"{}\" cannot be the name of a variable.", printable(name)));
    }
    settings.environment.emplace_back(name, variables.has(name) ? std::optional(variables.text(name)) : std::nullopt);
  }
  return settings;
}

void LaunchSettings::enter() const {
  const OpenFile place(open(folder.empty() ? "." : folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!place) refuse_path("cwd", folder, errno);
  const OpenFile file(openat(place.descriptor(), input.empty() ? "/dev/null" : input.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) refuse_path("stdin", input, errno);
  struct stat facts {};
  if (fstat(file.descriptor(), &facts) == 0 && S_ISDIR(facts.st_mode)) refuse_path("stdin", input, EISDIR);
  if (fchdir(place.descriptor()) != 0) refuse_path("cwd", folder, errno);

  dup2(file.descriptor(), STDIN_FILENO);
  std::error_code ignored;
  if (!folder.empty()) setenv("PWD", std::filesystem::current_path(ignored).c_str(), 1);
  for (const auto& [name, value] : environment) {
    if (value) {
      setenv(name.c_str(), value->c_str(), 1);
    } else {
      unsetenv(name.c_str());
    }
  }
}

}  // namespace vm::debugger::dap
