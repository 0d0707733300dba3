// Runs that never repeat by themselves, replayed.
#include "base/build_kind.hpp"
#include "releases/compiled.hpp"
#include "replay/recorded_run.hpp"
#include "support/compiler_modes.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

TEST_CASE("a replay prints and exits as the recorded run did, in every tier", "[each_release]") {
  const RecordedRun recorded(test_program({"-Xmx64m", GENERATE("Clocks", "Interleavings", "Machinery", "Outside")}));
  REQUIRE(recorded.outcome.errors == "");
  recorded.check_replay();
  recorded.check_replay({"-Xint"});
  if (has_compiler && tested_jdk().release == 17)
    recorded.check_replay(compiling_soon(70) + Command{"--deopt-stress=101"});
}

TEST_CASE("recorded runs vary as plain ones do, unless they have a seed") {
  const auto second_line = [](const Command& options) {
    const std::string output = RecordedRun(options + test_program({"Clocks"})).outcome.output;
    const size_t start = output.find('\n');
    return output.substr(start, output.find('\n', start + 1) - start);
  };
  CHECK(second_line({}) != second_line({}));
  CHECK(second_line({"--seed=4"}) == second_line({"--seed=4"}));
}

TEST_CASE("a replay needs neither the same collections nor the same room", "[each_release]") {
  const RecordedRun recorded(test_program({"-Xmx16m", "Collected"}));
  REQUIRE(recorded.outcome.status == 0);
  recorded.check_replay({"-Xmx1g"});
  recorded.check_replay({"-Xint", "--gc-stress=40000"});
  RecordedRun(test_program({"-Xss256k", "Machinery"})).check_replay({"-Xss16m"});
}

TEST_CASE("a replay with too little room says what it needs") {
  CHECK_THAT(RecordedRun(test_program({"-Xmx16m", "Collected"})).replay({"-Xmx8m"}).errors,
             Contains("Pass a larger -Xmx"));
  CHECK_THAT(RecordedRun(test_program({"Machinery"})).replay({"-Xss256k"}).errors, Contains("Pass a larger -Xss"));
}

TEST_CASE("native memory is replayed, whoever wrote it", "[each_release]") {
  const RecordedRun recorded(GENERATE(Command{"-Xint"}, compiling_soon(20)) + test_program({"NativeMemory"}));
  CHECK_THAT(recorded.outcome.output,
             Contains("the mapping is gone\n") &&
                 EndsWith("true true\ndefined from a direct buffer\none buffer\ntwo buffers\na transfer\n"));
  recorded.check_replay({"-Xint"});
  if (has_compiler) recorded.check_replay(compiling_soon(20));
}

TEST_CASE("a replay needs no class, library, input or option of the run", "[each_release]") {
  const auto copy = [](const Scratch& to, const char* name) {
    std::filesystem::copy(in_build("tests/replay/") + name, to.path());
  };
  const RecordedRun recorded = [&] {
    const Scratch copies;
    copy(copies, "Ends.class");
    copy(copies, "libunruly_natives.so");
    const Command words{"-ea", "-cp", copies.path(), "-Djava.library.path=" + copies / "", "Ends", "input"};
    return RecordedRun(words, Command{"env", "SECRET=open sesame "} + vm_run(), "typed ");
  }();
  CHECK_THAT(recorded.outcome.output, EndsWith("typed open sesame true\n"));
  recorded.check_replay();
}

TEST_CASE("nor the boot class path") {
  const RecordedRun recorded = [] {
    const Scratch boot;
    std::filesystem::copy(in_build("classfiles/Hello.class"), boot.path());
    return RecordedRun({"-Xbootclasspath/a:" + boot / "", "Hello"});
  }();
  recorded.check_replay();
}

TEST_CASE("all that JNI can do is replayed", "[each_release]") {
  const RecordedRun tour({"-cp", in_build("tests/jdk"), "JniTour", in_build("tests/jdk/libjni_tour.so")});
  CHECK(tour.outcome.status == 0);
  tour.check_replay();
  tour.check_replay({"-Xint", "--gc-stress=20000"});
  const RecordedRun pinned(test_program({"Ends", "pin"}));
  CHECK_THAT(pinned.outcome.output, EndsWith(" 42\n"));
  pinned.check_replay();
}

TEST_CASE("what a native library prints is replayed, in its place") {
  const RecordedRun recorded(test_program({"Ends", "print"}));
  CHECK_THAT(recorded.outcome.output, Contains("descriptor 1\nfrom Java\nfrom C") && EndsWith("descriptor 1\n"));
  CHECK(recorded.outcome.errors == "an error from C\nan error from C\n");
  recorded.check_replay();
}

TEST_CASE("foreign calls and virtual threads are replayed", "[each_release]") {
  if (tested_jdk().release == 17) return skip("JDK 17 has neither");
  const Scratch classes;
  Command sources{in_source("tests/releases/since21/Show.java")};
  Command programs{"since21/ForeignCalls", "since21/VirtualThreads"};
  if (tested_jdk().release >= 25) programs.emplace_back("since25/CriticalCalls");
  for (const std::string& program : programs) sources.push_back(in_source("tests/releases/" + program + ".java"));
  compile(sources, classes.path());
  for (const std::string& program : programs) {
    const Command words{"--enable-preview", "-Dlibrary=" + in_build("tests/releases/libnative_library.so"), "-cp",
                        classes.path(), program.substr(program.find('/') + 1)};
    const RecordedRun recorded(words);
    CHECK(difference(recorded.outcome.output, run(vm_run() + words).output) == "");
    recorded.check_replay();
  }
}

TEST_CASE("the stock launcher and an embedder can record", "[each_release]") {
  RecordedRun(test_program({"Interleavings"}), stock_launcher() + Command{"-XXaltjvm=" + in_build("vm")})
      .check_replay();
  if (is_emulated()) return skip_part(not_emulated);
  const Scratch scratch;
  REQUIRE(run({"env", "JAVA_TOOL_OPTIONS=--record=" + scratch / "run.rec", in_build("tests/jdk/embedder"),
               in_build("vm/libjvm.so")})
              .status == 0);
  const Outcome replayed = run(vm_replay() + Command{scratch / "run.rec"});
  CHECK(replayed.errors == "");
  CHECK(replayed.status == 0);
}

TEST_CASE("a replay waits out no sleep") {
  const RecordedRun recorded(test_program({"--clock=steps", "Ends", "sleep"}));
  CHECK(recorded.outcome.status == 0);
  recorded.check_replay();
}

TEST_CASE("a replay has the steps and values of the recorded run, whatever that traced") {
  if (is_product) return skip(no_tracer);
  const Command window{"--trace-scope=all", "--trace-at=3000000", "--trace-until=3002000", "--trace-values"};
  RecordedRun(window + test_program({"Interleavings"})).check_replay(window + Command{"-Xint"});

  const Command counting{"--count-bytecodes", "--histogram=methods"};
  RecordedRun(counting + test_program({"Interleavings"})).check_replay(counting);

  const RecordedRun plain(test_program({"Outside"}));
  for (const char* option : {"--trace-last=30", "--count-bytecodes", "--trace-within=Outside.main"}) {
    const Outcome first = plain.replay({option, "--count-bytecodes"});
    CAPTURE(option, first.errors);
    CHECK(first.status == 0);
    CHECK(plain.replay({option, "--count-bytecodes", "--no-fold"}).errors == first.errors);
  }
  CHECK(plain.replay({"--max-bytecodes=1000"}).status == 124);
}

// Format 1 must replay in every later release. The folder's README says how these were made.
TEST_CASE("stored recordings replay", "[each_release]") {
  const std::string stem = in_source("tests/replay/stored/v1-jdk" + tested_release());
  CHECK_THAT(run(vm_replay() + Command{"--info", stem + ".rec"}).output, Contains("ended with status 3"));
  const Outcome replayed = run(vm_replay() + Command{stem + ".rec"});
  if (replayed.status == 1 && replayed.errors.find(" needs JDK ") != std::string::npos) {
    return skip_part("the build of the JDK on which it was recorded is not installed");
  }
  CHECK(replayed.errors == "");
  CHECK(replayed.output == read_file(stem + ".out"));
  CHECK(replayed.status == 3);
}

}  // namespace
}  // namespace vm::test
