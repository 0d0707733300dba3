// Java agents: transforming and redefining classes, under each tier, a trace and a recording.
#include <vector>

#include "agents/agent_runs.hpp"
#include "base/build_kind.hpp"
#include "replay/recorded_run.hpp"
#include "support/compiler_modes.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

const std::string folds_output =
    "call 1099511626781.5, throw 1000, initialiser 998, nested 2004, intrinsic 2, constructor 2, lock 1000\n";

TEST_CASE("folded, inlined and compiled code gives way to a redefinition") {
  const Command mode =
      GENERATE(Command(), Command{"-Xint"}, Command{"-Xint", "--hot-after=4"}, Command{"-Xint", "--disable=tuning"},
               compiling_at_once(), compiling_soon(50), compiling_with_clock(50));
  const Outcome outcome = run(vm_run() + mode + with_agent() + Command{"Folds"});
  CAPTURE(mode, outcome.errors);
  CHECK(outcome.output == folds_output);
}

TEST_CASE("a frame keeps its pending operands when its stream goes stale") {
  const Command program = with_agent() + Command{"RandomFolds", "150"};
  static const std::string expected = run(hotspot() + Command{"-Xint"} + program).output;
  const Command mode =
      GENERATE(Command{"-Xint", "--hot-after=4"}, Command{"-Xint", "--hot-after=4", "--disable=tuning"},
               Command{"--compile-after=600"}, compiling_soon(30));
  CAPTURE(mode);
  CHECK_THAT(expected, Contains("\n149: "));
  CHECK(difference(run(vm_run() + mode + program).output, expected) == "");
}

TEST_CASE("a program sees the versions of a class as on HotSpot", "[each_release]") {
  const Command program = with_agent() + Command{"Versions"};
  const Outcome outcome = run(vm_run() + program);
  CHECK_THAT(outcome.output, StartsWith("premain options\n"));
  CHECK(difference(outcome.output, run(hotspot() + program).output) == "");
  CHECK(outcome.errors == "redefined once\n");
}

TEST_CASE("every method of the library can be changed", "[each_release]") {
  const Scratch folder;
  REQUIRE(run({jdk_tool("jar"), "cf", folder / "calls.jar", "-C", in_build("tests/agents"), "Calls.class"}).status ==
          0);
  const Outcome outcome = run(vm_run() + with_agent() + Command{"Everything", folder / "calls.jar"});
  CAPTURE(outcome.errors);
  CHECK(outcome.output == "loader null\nconstructors true\n5,000\n");
}

TEST_CASE("the start-up cache neither keeps a transformed class nor hides one") {
  const Scratch cache;
  const Command launcher = Command{"env", "XDG_CACHE_HOME=" + cache.path().string()} + vm_run();
  const std::string first = run(launcher + with_agent() + Command{"Versions"}).output;
  CHECK_THAT(first, Contains("OPTIONAL.EMPTY OPTIONALLONG.EMPTY"));
  CHECK(run(launcher + with_agent() + Command{"Versions"}).output == first);
  const std::string plain = cache.write("Plain.java", R"(class Plain {
    public static void main(String[] args) { System.out.println(java.util.OptionalLong.empty()); }
  })");
  CHECK(run(launcher + Command{plain}).output == "OptionalLong.empty\n");
}

TEST_CASE("a program attaches an agent to its own VM", "[each_release]") {
  const Command program =
      with_classes() + Command{"-Djdk.attach.allowAttachSelf=true", "Attached", agent_jar(), "Versions"};
  const Outcome outcome = run(vm_run() + program);
  CAPTURE(outcome.errors);
  CHECK_THAT(outcome.output, Contains("\nagentmain late\n"));
  CHECK(difference(outcome.output, run(hotspot() + program).output) == "");
}

TEST_CASE("a jar starts the agent that its manifest names", "[each_release]") {
  const Scratch folder;
  folder.write("launched.mf",
               "Main-Class: Counted\nLauncher-Agent-Class: Agent\nCan-Redefine-Classes: true\n"
               "Class-Path: " +
                   asm_jar + " /usr/share/java/asm-tree.jar\n");
  const std::string classes = in_build("tests/agents");
  Command packing{jdk_tool("jar"), "cfm", "launched.jar", "launched.mf"};
  for (const char* name : {"Agent.class", "Agent$1.class", "Counted.class", "Counted$Subject.class"})
    packing = packing + Command{"-C", classes, name};
  REQUIRE(run(packing, folder.path()).status == 0);
  CHECK(run(vm_run() + Command{"-jar", "launched.jar"}, folder.path()).output == "written\nredefined\n");
}

TEST_CASE("hot methods are redefined while threads run them, and their old versions are freed") {
  const auto [mode, versions] =
      GENERATE(table<Command, std::string>({{Command(), "1000"},
                                            {{"-Xint", "--hot-after=4"}, "300"},
                                            {{"--compile-after=20", "--check-graphs"}, "300"},
                                            {{"--gc-stress=200", "--compile-after=20"}, "60"}}));
  const Outcome outcome = run(vm_run() + mode + with_agent() + Command{"Stress", versions});
  CAPTURE(mode, outcome.errors);
  CHECK(outcome.output == "0 versions kept\n");
}

TEST_CASE("a trace shows the code that an agent has made") {
  if (is_product) return skip(no_tracer);
  const Scratch folder;
  run(vm_run() + Command{"--trace-bytecodes", "--trace-filter=Counted$Subject.text", "--trace-output=steps"} +
          with_agent() + Command{"Counted"},
      folder.path());
  const std::string steps = read_file(folder / "steps");
  CHECK_THAT(steps, Contains("0  nop") && Contains("1  ldc") && Contains("\"written\"") && Contains("\"redefined\""));
}

TEST_CASE("the debugger goes back from new code to old") {
  if (is_product) return skip(no_tracer);
  if (is_emulated()) return skip(not_emulated);
  const Scratch folder;
  const std::string commands =
      folder.write("commands", "break Counted$Subject.text\ncontinue\ncontinue\nlist\nreverse-continue\nlist\n");
  const std::string output =
      run(Command{vm_run().front(), "debug", "--commands", commands} + with_agent() + Command{"Counted"}).output;
  const size_t turn = output.find("reverse-continue");
  REQUIRE(turn != std::string::npos);
  CHECK_THAT(output.substr(0, turn), Contains("\"redefined\"") && !Contains("\"written\""));
  CHECK_THAT(output.substr(turn), Contains("\"written\"") && !Contains("\"redefined\""));
}

TEST_CASE("a run under an agent counts the same in every tier") {
  if (is_product) return skip(no_tracer);
  const auto counts_in = [](const Command& mode) {
    return run(vm_run() + mode + Command{"--count-bytecodes", "--histogram=methods"} + with_agent() +
               Command{"RandomFolds", "10"})
        .errors;
  };
  const std::string interpreted = counts_in({"-Xint"});
  CHECK_THAT(interpreted, Contains("Made"));
  CHECK(difference(counts_in(compiling_soon(30)), interpreted) == "");
}

TEST_CASE("a run under an agent is replayed without it", "[each_release]") {
  const Scratch folder;
  const std::string jar = folder.write("agent.jar", read_file(agent_jar()));
  const auto [attaches, name] =
      GENERATE(table<bool, std::string>({{false, "Versions"}, {false, "Folds"}, {true, "Counted"}}));
  const Command start =
      attaches ? Command{"-Djdk.attach.allowAttachSelf=true", "Attached", jar} : Command{"-javaagent:" + jar};
  const RecordedRun recorded(with_classes() + start + Command{name});
  CHECK(recorded.outcome.status == 0);
  if (name == "Folds") CHECK(recorded.outcome.output == folds_output);
  std::filesystem::remove(jar);
  recorded.check_replay();
  recorded.check_replay({"-Xint"});
}

TEST_CASE("a run under an agent and the stock launcher is replayed") {
  const Scratch folder;
  folder.write("watching.mf", "Premain-Class: Watcher\n");
  REQUIRE(run({jdk_tool("jar"), "cfm", "watching.jar", "watching.mf"}, folder.path()).status == 0);
  const Command launcher = stock_launcher() + Command{"-XXaltjvm=" + in_build("vm")};
  const RecordedRun recorded(with_classes() + Command{"-javaagent:" + folder / "watching.jar", "Watcher"}, launcher);
  CHECK(recorded.outcome.output == "saw the launcher's class: true\n");
  recorded.check_replay();
}

TEST_CASE("Mockito mocks a final class that is hot, and one of the library") {
  const std::string jars = "/usr/share/java/";
  const Scratch folder;
  folder.write("mockito-extensions/org.mockito.plugins.MockMaker", "mock-maker-inline");
  const std::string path = folder.path().string() + ":" + jars + "mockito-core.jar:" + jars + "byte-buddy.jar:" + jars +
                           "byte-buddy-agent.jar:" + jars + "objenesis.jar";
  // Mockito otherwise attaches from a child, which the emulator cannot start.
  const Command attaching = is_emulated() ? Command{"-Djdk.attach.allowAttachSelf=true"} : Command{};
  // Debian's Mockito knows no nests.
  const Outcome outcome =
      run(vm_run() + attaching + Command{"-cp", path, "--source", "10", in_source("tests/agents/Mocking.java")});
  CAPTURE(outcome.errors);
  CHECK(outcome.output == "700000 200000 41 2\n");
}

}  // namespace
}  // namespace vm::test
