#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "launch/jdks/jdk_home.hpp"

namespace vm::test {

// The JDK of the build, or one of the release that TESTED_RELEASE names. If there is none, all the tests are skipped.
const Jdk& tested_jdk();

using Command = std::vector<std::string>;

Command operator+(Command first, const Command& second);

struct Outcome {
  int status;  // 128 and more for a signal.
  std::string output;
  std::string errors;
};

bool is_emulated();

// A cap on time, stretched under an emulator.
std::string allowed_seconds(int seconds);

// Runs with the tested JDK as JAVA_HOME, and without the other variables that Java reads; start the command with `env`
// to change some. The process is killed after `seconds`.
Outcome run(const Command& command, const std::filesystem::path& folder = ".", const std::string& input = "",
            int seconds = 180);

// `vm run`, HotSpot's `java`, and a tool of the JDK such as javac.
Command vm_run();
Command hotspot();
std::string jdk_tool(const std::string& name);
// The tested JDK's own `java`, which can load this VM. Under an emulator, the two above are this machine's instead.
Command stock_launcher();

std::string in_build(const std::string& path);
std::string in_source(const std::string& path);
inline const std::string asm_jar = "/usr/share/java/asm.jar";

// "" if the texts are equal, and otherwise the first few lines that are not.
std::string difference(const std::string& ours, const std::string& expected);

}  // namespace vm::test
