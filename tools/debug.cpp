#include <cstdio>
#include <vector>

#include "base/build_kind.hpp"
#include "base/settings/option_error.hpp"
#include "commands.hpp"
#include "launcher/launch.hpp"

namespace vm {
namespace {

constexpr const char* debug_usage = R"(Usage: vm debug [options] PROGRAM [arguments]

Steps through a program's bytecodes, forward and back. `help` at its prompt lists the commands.
PROGRAM and the options are those of `vm run`. These matter most:

  --stop-at=N             first stop at step N, as a trace numbers it (default: 1)
  --commands=FILE         take commands from FILE, one a line
  --trace-scope=SCOPE     the methods to step through: app (default), all or a pattern

Commands are read from the terminal, so standard input is the program's.

Examples:
  vm debug Main.class
  vm debug --stop-at=48210 out/a/b/Main.class < input.txt
  vm debug --commands=find-crash.txt Main.class
)";

}  // namespace

int debug_command(Words words) {
  if (is_product) {
    throw OptionError(
        "this is a product build, which has no debugger.\n    Use the default build, which is configured without "
        "-Dproduct=true.");
  }
  std::vector<std::string> all{"--stop-at=1"};
  all.insert(all.end(), words.begin(), words.end());
  if (const auto plan = plan_launch(all)) return launch(*plan);
  std::fputs(debug_usage, stdout);
  return 0;
}

}  // namespace vm
