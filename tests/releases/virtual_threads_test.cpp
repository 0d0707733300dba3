// Virtual threads and their continuations, alone and under each tool.
#include <fstream>
#include <regex>

#include "base/build_kind.hpp"
#include "releases/features.hpp"
#include "replay/recorded_run.hpp"
#include "support/compiler_modes.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

const Command one_carrier{"-Djdk.virtualThreadScheduler.parallelism=1", "--add-opens=java.base/java.lang=ALL-UNNAMED"};

Outcome run_feature(const Command& words) { return run(vm_run() + with_features() + words); }

// Without an agent or a clock, a deep stack is frozen in pieces. With a clock, compiled frames give way first.
std::vector<Command> freezing_modes() {
  std::vector<Command> modes{{"-Xint"}, {"--gc-stress=3000"}, {"--seed=1"}};
  if (!has_compiler) return modes;
  for (const Command& more : {Command(), Command{"--deopt-stress=97"}, Command{"--seed=2"}})
    modes.push_back(compiling_soon(20) + more);
  return modes;
}

TEST_CASE("virtual threads") {
  check_feature({"VirtualThreads"});
  CHECK(run_feature({"-XX:-VMContinuations", "VirtualThreads"}).output == run_feature({"VirtualThreads"}).output);
}

TEST_CASE("carriers, pinning and monitors are as on HotSpot") { check_feature(one_carrier + Command{"Continuations"}); }

TEST_CASE("a pinned thread is reported where the release does that") {
  const Command words = with_features() + one_carrier + Command{"-Djdk.tracePinnedThreads=full", "Continuations"};
  const auto report = [&](const Command& launcher) {
    return std::regex_replace(run(launcher + words).output, std::regex("#[0-9]+"), "#N");
  };
  const std::string ours = report(vm_run());
  CHECK(difference(ours, report(hotspot())) == "");
  CHECK((ours.find("<== monitors:1") != std::string::npos) == (tested_jdk().release == 21));
}

TEST_CASE("continuations nest, and move between threads") {
  const Scratch classes;
  const std::string exports = "--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED";
  REQUIRE(run({jdk_tool("javac"), exports, "-d", classes.path(), in_source("tests/releases/internal/Generators.java")})
              .status == 0);
  CHECK(check_like_hotspot({exports, "-esa", "-cp", classes.path(), "Generators"}) == 0);
}

TEST_CASE("random frames survive being frozen, in every tier") {
  const Command program{"MovingFrames", "20", "200"};
  const Outcome expected = run(hotspot() + with_features() + program);
  REQUIRE(expected.status == 0);
  for (const Command& mode : freezing_modes()) {
    const Outcome ours = run_feature(mode + program);
    CAPTURE(mode, ours.errors);
    CHECK(ours.output == expected.output);
  }
}

// HotSpot prints the same, but now and then it runs out again before it has printed all.
TEST_CASE("a parked thread is collected with its frames, and too many are an error that can be caught") {
  const Outcome ours = run_feature({"-Xmx64m", "-Djdk.trackAllThreads=false", "ParkedThreads"});
  CAPTURE(ours.errors);
  CHECK(ours.output ==
        "cleared while it can be unparked: false\ncleared with the thread: true\n"
        "more than the system has threads: true\ngoes on: 8388608\n");
  CHECK(ours.status == 0);
}

TEST_CASE("frozen frames follow a redefinition, and keep their classes") {
  const Scratch folder;
  std::ofstream(folder / "manifest") << "Premain-Class: ChangedWhileParked\nCan-Redefine-Classes: true\n";
  REQUIRE(run({jdk_tool("jar"), "--create", "--file=agent.jar", "--manifest=manifest"}, folder.path()).status == 0);
  for (const Command& mode : freezing_modes()) {
    const Outcome ours = run_feature(mode + Command{"-javaagent:" + folder / "agent.jar", "ChangedWhileParked"});
    CAPTURE(mode, ours.errors);
    CHECK(ours.output ==
          "unloaded while parked: false\nfirst final finalfirst\nother final finalother\nthird final finalthird\n"
          "unloaded afterwards: true\n");
  }
}

TEST_CASE("a deadlock of virtual threads is reported at once") {
  const Outcome outcome = run_feature({"--deterministic", "VirtualDeadlock"});
  CHECK(outcome.status == 123);
  CHECK_THAT(outcome.errors, Contains("at VirtualDeadlock.lambda$take$0") && Contains("which is held by \"left\"") &&
                                 !Contains("ForkJoinPool-1-worker"));
}

TEST_CASE("a run of virtual threads is replayed in another tier") {
  const RecordedRun recorded(with_features() + Command{"MovingFrames", "10", "50"});
  recorded.check_replay({"-Xint"});
  if (has_compiler) recorded.check_replay(compiling_soon(20));
}

TEST_CASE("a count of virtual threads is the same in every tier") {
  if (is_product) return skip(no_tracer);
  const Command program{
      "--count-bytecodes", "--trace-scope=all", "--clock=steps", "-Xmx16m", "MovingFrames", "20", "100"};
  const std::string report = run_feature(Command{"-Xint"} + program).errors;
  CHECK_THAT(report, Contains("ended: returned, status 0"));
  CHECK(run_feature((has_compiler ? compiling_soon(20) : Command{"--no-fold"}) + program).errors == report);
}

TEST_CASE("a virtual thread has its own number, stack and gate") {
  if (is_product) return skip(no_tracer);
  const Command rally{"-XX:ActiveProcessorCount=3", "--seed=" + GENERATE(as<std::string>(), "1", "2"), "Rally"};
  const Outcome left = run_feature(Command{"--trace-bytecodes", "--trace-thread=left"} + rally);
  CHECK_THAT(left.output + left.errors, Contains("[3] static jint Rally.hit") && !Contains("[2]") && !Contains("[4]"));

  const std::string start = "  java.lang.VirtualThread.run;Rally.lambda$match$";
  CHECK_THAT(
      run_feature(Command{"--histogram=stacks"} + rally).errors,
      Contains(" 63" + start + "0;Rally.play;Rally.hit\n") && Contains(" 63" + start + "1;Rally.play;Rally.hit\n"));

  const auto methods_within = [&](const std::string& method) {
    return run_feature(Command{"--trace-within=" + method, "--histogram=methods"} + rally).errors;
  };
  CHECK_THAT(methods_within("Rally.match"), Contains(" 126  Rally.hit") && !Contains("runContinuation"));
  CHECK_THAT(methods_within("Rally.hit"), Contains(" 126  Rally.hit") && !Contains("runContinuation"));
}

TEST_CASE("the debugger follows a virtual thread through a park, in both directions") {
  if (is_product) return skip(no_tracer);
  const Scratch folder;
  std::ofstream(folder / "commands")
      << "tbreak Rally.java:10 if ball == 0\ncontinue\nnext-line\nprint back\nthreads\nthread right\n"
         "backtrace\nthread left\nreverse-next-line\nprint ball\n";
  const Outcome outcome =
      run(Command{vm_run().front(), "debug", "-XX:ActiveProcessorCount=2", "--commands=" + folder / "commands"} +
          with_features() + Command{"Rally"});
  CAPTURE(outcome.errors);
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.output, Contains("thread \"left\", in Rally.hit(Rally.java:11)") && Contains("print back\n2\n") &&
                                 Contains("\"left\" (daemon) running in Rally.hit") &&
                                 Contains("Rally.lambda$match$0(Rally.java:26)") && Contains("print ball\n0\n"));
}

TEST_CASE("a JDI debugger sees virtual threads as on HotSpot") {
  const auto session = [](const Command& launcher) {
    return run(hotspot() + with_features() + Command{"RallySession"} + launcher + with_features()).output;
  };
  const std::string expected = session(hotspot());
  CHECK_THAT(expected, Contains("[left ends with 40, right ends with 40] 0"));
  CHECK(difference(session(vm_run()), expected) == "");
}

}  // namespace
}  // namespace vm::test
