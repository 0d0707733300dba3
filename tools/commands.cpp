#include "commands.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <string_view>
#include <vector>

#include "arch/make_back_end.hpp"
#include "base/build_facts.hpp"
#include "base/build_kind.hpp"
#include "base/format.hpp"
#include "base/settings/option_error.hpp"
#include "base/text/printable.hpp"
#include "base/text/spelling.hpp"
#include "launch/jdks/installed_jdks.hpp"
#include "opto/back_end.hpp"

namespace vm {
namespace {

struct Command {
  const char* name;
  int (*run)(Words);
  const char* summary;
};

constexpr Command commands[] = {
    {"run", run_command, "run a class, a jar, a module or a source file, and trace it"},
    {"debug", debug_command, "step through a program's bytecodes, forward and back"},
    {"dap", dap_command, "serve the debugger to an editor, by the Debug Adapter Protocol"},
    {"replay", replay_command, "run a recording again, exactly, and trace it"},
    {"explore", explore_command, "run a program under many schedules, to find a race or a deadlock"},
    {"disasm", disasm_command, "list a class's bytecode, and what the translator makes of it"},
    {"codelets", codelets_command, "list the templates, or disassemble a bytecode's machine code"},
    {"bench", bench_command, "time the interpreter on built-in benchmarks or a program, and compare"},
    {"verify", verify_command, "check class files, folders and jars without running them"},
    {"jdk", jdk_command, "make a folder that is shaped like a JDK, for build tools and IDEs"},
};

void print_help(FILE* stream) {
  std::fputs("Codelet VM runs Java programs on a generated template interpreter.\n\n", stream);
  std::fputs("Usage: vm COMMAND [options]\n       vm [options] PROGRAM [arguments]\n", stream);
  std::fputs("       vm --help | --version\n\nCommands:\n", stream);
  for (const Command& command : commands) std::fprintf(stream, "  %-10s%s\n", command.name, command.summary);
  std::fputs("\nWith no command, `vm` is `vm run`, and takes what `java` takes: `vm -jar app.jar`.\n", stream);
  std::fputs("`vm COMMAND --help` describes a command.\n", stream);
}

int print_version(Words words) {
  const bool names_jdk =
      (words.size() == 2 && words[0] == "--jdk") || (words.size() == 1 && words[0].starts_with("--jdk="));
  if (!words.empty() && !names_jdk) throw OptionError("--version takes only --jdk DIR.\n    Remove the rest.");
  std::printf("Codelet VM %s (%s build, for Java %s)\n", vm_version, is_product ? "product" : "non-product",
              supported_releases_text().c_str());
  if (opto::make_back_end() == nullptr) {
    std::printf("It only interprets: the optimising compiler has no back end for this architecture.\n");
  }
  std::fflush(stdout);
  const Jdk in_use = find_jdk(!names_jdk ? "" : words.size() == 2 ? words[1] : words[0].substr(words[0].find('=') + 1));
  std::string text = format("In use:     JDK {} at {}\n", in_use.release, printable(in_use.home));
  for (const Jdk& jdk : installed_jdks()) {
    if (jdk.home != in_use.home) text += format("Also found: JDK {} at {}\n", jdk.release, printable(jdk.home));
  }
  return print_result(text);
}

int dispatch(Words words) {
  if (words.empty()) {
    print_help(stderr);
    return 2;
  }
  const std::string& name = words.front();
  if (name == "--help" || name == "-h" || name == "help") {
    print_help(stdout);
    return 0;
  }
  if (name == "--version" || name == "-version") return print_version(words.subspan(1));
  for (const Command& command : commands) {
    if (name == command.name) return command.run(words.subspan(1));
  }
  return run_without_command(words);
}

int fail(const std::exception& error, int status) {
  std::fprintf(stderr, "vm: %s\n", error.what());
  return status;
}

}  // namespace

std::string_view nearest_command(std::string_view word) {
  return std::ranges::min(commands, {}, [&](const Command& each) { return spelling_distance(word, each.name); }).name;
}

int print_result(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return 0;
  if (errno == EPIPE) return 0;
  throw CommandError(
      format("cannot write to standard output: {}.\n    Make room, or send it somewhere else.", std::strerror(errno)));
}

}  // namespace vm

extern "C" [[gnu::visibility("default")]] int codelet_main(int count, char** words) {
  try {
    return vm::dispatch(std::vector<std::string>(words + 1, words + count));
  } catch (const vm::OptionError& error) {
    return vm::fail(error, 2);
  } catch (const std::runtime_error& error) {
    return vm::fail(error, 1);
  }
}
