// Each Java file in this folder is a test case: it must print and exit as it does on HotSpot, compiled, folded and
// plain. A first line can give flags for both VMs, and flags for one more run of ours:
//   // flags: -Xmx8m; also with: --gc-stress=100
// It can also name the last release that the program is for, as `until: 21`.

#include <catch2/catch.hpp>
#include <set>
#include <sstream>

#include "support/compiler_modes.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

Command flags_after(const std::string& line, const std::string& key) {
  const size_t found = line.find(key);
  if (!line.starts_with("//") || found == std::string::npos) return {};
  const size_t start = found + key.size();
  std::istringstream text(line.substr(start, line.find(';', start) - start));
  Command flags;
  for (std::string flag; text >> flag;) flags.push_back(flag);
  return flags;
}

Outcome run_in_new_folder(const Command& command) { return run(command, Scratch().path()); }

void compare_with_hotspot() {
  const std::string name = Catch::getResultCapture().getCurrentTestName();
  const std::string source = read_file(in_source("tests/programs/" + name + ".java"));
  const std::string first_line = source.substr(0, source.find('\n'));
  if (const Command last = flags_after(first_line, " until:");
      !last.empty() && tested_jdk().release > std::stoi(last[0])) {
    return skip("it is for releases up to " + last[0]);
  }
  const Command flags = Command{"-Xmx256m"} + flags_after(first_line, " flags:");
  const Command program{"-cp", in_build("tests/programs:") + asm_jar, name};

  const Outcome expected = run_in_new_folder(hotspot() + flags + program);
  INFO("HotSpot's errors: " << expected.errors);
  REQUIRE(!expected.output.empty());

  // A later release differs only in its library, so it gets fewer modes.
  const bool is_thorough = tested_jdk().release == 17;
  std::set<Command> modes{{"-Xint"}, flags_after(first_line, " also with:")};
  if (is_thorough) modes.insert(Command{"--no-fold"});
  if (!has_compiler) skip_part(no_compiler);
  if (has_compiler) modes.insert({Command{}, Command{"-Xcomp"}});
  if (has_compiler && is_thorough) modes.insert(compiling_soon(70) + Command{"--deopt-stress=101"});
  for (const Command& mode : modes) {
    const Outcome ours = run_in_new_folder(vm_run() + flags + mode + program);
    CAPTURE(mode, ours.errors);
    CHECK(difference(ours.output, expected.output) == "");
    CHECK(ours.status == expected.status);
  }
}

const bool registered = [] {
  std::set<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(in_source("tests/programs"))) {
    if (file.path().extension() == ".java") names.insert(file.path().stem());
  }
  for (const std::string& name : names) {
    const Catch::AutoReg registration(Catch::makeTestInvoker(compare_with_hotspot), CATCH_INTERNAL_LINEINFO, "",
                                      {name});
  }
  return true;
}();

}  // namespace
}  // namespace vm::test
