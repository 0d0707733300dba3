#include "support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include "base/build_facts.hpp"
#include "base/format.hpp"
#include "launch/jdks/installed_jdks.hpp"
#include "support/scratch.hpp"

namespace vm::test {

const Jdk& tested_jdk() {
  static const Jdk jdk = [] {
    const char* release = std::getenv("TESTED_RELEASE");
    if (release == nullptr) return find_jdk(default_jdk);
    for (const Jdk& installed : installed_jdks()) {
      if (std::to_string(installed.release) == release) return installed;
    }
    constexpr int skipped = 77;  // To Meson.
    std::printf("skipped: no JDK %s was found. Install one, or name it in CODELET_JDK_PATH.\n", release);
    std::exit(skipped);
  }();
  return jdk;
}

Command operator+(Command first, const Command& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool is_emulated() { return IS_EMULATED; }

std::string allowed_seconds(int seconds) { return std::to_string(is_emulated() ? seconds * 10 : seconds); }

Outcome run(const Command& command, const std::filesystem::path& folder, const std::string& input, int seconds) {
  const Scratch streams;
  Command words = Command{"timeout", "--signal=KILL", allowed_seconds(seconds), "env", "--chdir", folder};
  for (const char* name :
       {"CLASSPATH", "CODELET_JDK_PATH", "CODELET_OPTIONS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"}) {
    words = words + Command{"--unset", name};
  }
  words = words + Command{"JAVA_HOME=" + tested_jdk().home} + command;
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, streams.write("in", input).c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, streams.write("out", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, streams.write("err", "").c_str(), O_WRONLY, 0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (error != 0 || waitpid(child, &status, 0) != child) throw std::runtime_error("cannot run " + command.at(0));
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(streams / "out"),
          read_file(streams / "err")};
}

Command vm_run() { return {in_build("tools/vm"), "run"}; }

Command hotspot() { return {jdk_tool("java"), "-XX:+UseSerialGC", "-XX:-UsePerfData"}; }

std::string jdk_tool(const std::string& name) {
  return format("{}/bin/{}", is_emulated() ? TOOLS_JDK : tested_jdk().home, name);
}

Command stock_launcher() {
  return (is_emulated() ? Command{in_build("tools/emulate")} : Command{}) + Command{tested_jdk().home + "/bin/java"};
}

std::string in_build(const std::string& path) { return BUILD_ROOT "/" + path; }

std::string in_source(const std::string& path) { return SOURCE_ROOT "/" + path; }

std::string difference(const std::string& ours, const std::string& expected) {
  if (ours == expected) return "";
  std::istringstream our_lines(ours);
  std::istringstream expected_lines(expected);
  std::string report;
  for (int number = 1, shown = 0; shown < 10 && our_lines && expected_lines; number++) {
    std::string got;
    std::string wanted;
    std::getline(our_lines, got);
    std::getline(expected_lines, wanted);
    if (got == wanted) continue;
    report += format("line {}: {}\n  expected: {}\n", number, got, wanted);
    shown++;
  }
  return report + format("{} bytes, expected {}", ours.size(), expected.size());
}

}  // namespace vm::test
