// An agent that cannot start gets HotSpot's status, and the line on standard output that build tools look for.
#include "agents/agent_runs.hpp"
#include "base/build_kind.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

TEST_CASE("an agent that cannot start ends the run", "[each_release]") {
  const std::string no_entry = "-agentpath:" + tested_jdk().home + "/lib/libzip.so";
  const auto [option, status, line] = GENERATE_COPY(table<std::string, int, std::string>({
      {"-agentpath:/absent.so", 1, "Could not find agent library /absent.so in absolute path, with error: "},
      {"-agentlib:absent", 1, "Could not find agent library absent on the library path, with error: "},
      {no_entry, 1, "Could not find Agent_OnLoad function in the agent library: "},
      {with_tour("")[1], 1, "Error occurred during initialization of VM\nagent library failed "},
      {"-javaagent:/absent.jar", 1, "Error occurred during initialization of VM\nagent library failed "},
      {"-javaagent:" + asm_jar, 1, "Error occurred during initialization of VM\nagent library failed "},
      {"-javaagent:" + agent_jar() + "=throw", 134, "FATAL ERROR in native method: processing of -javaagent failed"},
      {"-agentlib:jdwp=absent=y", 1, ""},
      {"-Xrunjdwp:transport=absent,address=1", 134, "FATAL ERROR in native method: JDWP No transports"},
  }));
  const Scratch folder;
  const Outcome outcome = run(vm_run() + Command{option} + with_classes() + Command{"Counted"}, folder.path());
  CAPTURE(option, outcome.errors);
  CHECK(outcome.status == status);
  CHECK_THAT(outcome.output, Contains(line) && !Contains("written"));
  CHECK_THAT(outcome.errors, !Contains("internal error") && !Contains("a bug in the VM"));
}

TEST_CASE("an agent that debugs is told why it cannot in a run that counts steps") {
  if (is_product) return skip(no_tracer);
  const Outcome outcome = run(vm_run() + Command{"--count-bytecodes"} + with_tour("=yes") + Command{"Toured"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.errors, Contains("leave out the options that count or record steps"));
}

}  // namespace
}  // namespace vm::test
