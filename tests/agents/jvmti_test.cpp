// An agent in C++, and the JDK's agent for debuggers.
#include "agents/agent_runs.hpp"
#include "support/compiler_modes.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

TEST_CASE("an agent learns what it does on HotSpot", "[each_release]") {
  if (is_emulated()) return skip("the agent is not built for HotSpot's machine");
  const Command program = with_tour("=yes") + GENERATE(Command{"Toured"}, Command{"Toured", "exit"});
  const Outcome expected = run(hotspot() + program);
  CHECK_THAT(expected.output, Contains("\ndies\nunloaded\n"));
  for (const Command& launcher : {vm_run(), vm_run() + compiling_at_once()}) {
    const Outcome outcome = run(launcher + program);
    CHECK(difference(outcome.output, expected.output) == "");
    CHECK(outcome.status == expected.status);
  }
}

std::string debug_session(const Command& launcher) {
  return run(hotspot() + with_classes() + Command{"DebugSession"} + launcher + with_classes()).output;
}

TEST_CASE("a debugger sees and changes what it does on HotSpot", "[each_release]") {
  static const std::string expected = debug_session(hotspot());
  const Command mode = GENERATE(Command(), Command{"-Xint"}, compiling_soon(100));
  CAPTURE(mode);
  CHECK_THAT(expected, Contains("new greeting\nanswer 42\nstatus 0"));
  CHECK(difference(debug_session(vm_run() + mode), expected) == "");
}

TEST_CASE("only the method that has a breakpoint leaves compiled code") {
  if (!has_compiler) return skip(no_compiler);
  const std::string log =
      run(vm_run() + compiling_soon(100) + Command{"--print-compilation"} + with_tour("=yes") + Command{"Kept"}).output;
  const auto between = [&](const char* first, const char* last) {
    return log.substr(log.find(first), log.find(last) - log.find(first));
  };
  CHECK_THAT(between("before", "with a breakpoint"),
             Contains("Kept.stopped(I)I  retired") && !Contains("Kept.free(I)I  retired"));
  CHECK_THAT(between("with a breakpoint", "afterwards"),
             Contains("stops in stopped") && Contains("Kept.work(Ljava/lang/String;)V") && !Contains("Kept.stopped"));
  CHECK_THAT(between("afterwards", "dies"), Contains("Kept.stopped(I)I  compiled") && !Contains("stops in"));
}

}  // namespace
}  // namespace vm::test
