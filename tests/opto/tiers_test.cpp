// What is compiled and when, and the options that show it.
#include <catch2/catch.hpp>
#include <csignal>

#include "base/build_kind.hpp"
#include "opto/passes/passes.hpp"
#include "opto/scenes.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

using Catch::Contains;

TEST_CASE("a hot method is compiled, a long loop is replaced, and a cold method is left") {
  const Outcome outcome = play("sum");
  CHECK(events(outcome, "Scenes.square(I)I") == Events{"compiled"});
  CHECK(events(outcome, "Scenes.sum()V @ 4") == Events{"compiled"});
  CHECK(events(outcome, "Scenes.main([Ljava/lang/String;)V").empty());
  CHECK_THAT(outcome.output, Contains("\nsum 18638676000\n"));
}

TEST_CASE("-Xint compiles nothing, -Xcomp compiles at the first call, and the last of them counts") {
  CHECK(play("sum", {"-Xcomp", "-Xint"}).output == "sum 18638676000\n");
  CHECK(events(play("sum", {"-Xint", "-Xcomp"}), "Scenes.main([Ljava/lang/String;)V").at(0) == "compiled");
}

TEST_CASE("the compiler's thread does the work without -Xbatch") {
  CHECK_THAT(run(vm_run() + scene("background")).output, Contains("mixed mode, and the compiler has run"));
}

TEST_CASE("code that traps is retired, freed, and compiled again with the new path") {
  CHECK(events(play("surprise"), "Scenes.sign(I)I") ==
        Events{"compiled", "retired: unreached at Scenes.sign(I)I @ 1", "compiled", "freed"});
}

TEST_CASE("code is retired when a class overrides what it inlined") {
  const Outcome outcome = play("override");
  CHECK(events(outcome, "Scenes.ask(LScenes$Base;)I") ==
        Events{"compiled", "retired: a class overrides Scenes$Base.answer()I"});
  CHECK_THAT(outcome.output, Contains("\nanswer 2\n"));
}

TEST_CASE("code that names an unloaded class goes with it") {
  const Outcome outcome = play("unload");
  CHECK(events(outcome, "Scenes.supply(Ljava/util/function/IntSupplier;)I") ==
        Events{"compiled", "retired: an object or a class that it names has gone", "freed"});
  CHECK_THAT(outcome.output, Contains("\nunloaded true\n"));
}

TEST_CASE("a method that traps for ever is compiled less and less often, and stays compiled") {
  // Each code may trap twice as often as the one before, and there are 40,000 traps.
  const Events found = events(play("hopeless", {"-Xcomp"}), "Scenes.missing()V");
  CHECK(std::ranges::count(found, "compiled") == 16);
  CHECK(std::ranges::none_of(found, [](const std::string& event) { return event.starts_with("not compiled"); }));
}

TEST_CASE("a method that keeps meeting new classes is compiled again for each") {
  Events found = events(play("phases"), "Scenes.inPhase(II)I");
  std::erase(found, "freed");
  CHECK(std::ranges::count(found, "compiled") == 20);
  CHECK(found.back() == "compiled");
}

TEST_CASE("compiled code makes no object that stays in it") {
  CHECK_THAT(play("garbage").output, Contains("\nbytes for each call: 0\n"));
  for (const std::string off : {"--disable=escape-analysis", "-XX:-DoEscapeAnalysis"})
    CHECK_THAT(play("garbage", {off}).output, !Contains("\nbytes for each call: 0\n"));
}

TEST_CASE("a method that the compiler cannot take stays interpreted, and the log says why") {
  const Outcome outcome = play("subroutine");
  CHECK(events(outcome, "Old.getAsInt()I") == Events{"not compiled: it has jsr subroutines"});
  CHECK_THAT(outcome.output, Contains("\ntotal 70000\n"));
}

TEST_CASE("compiled code that touches a file beyond its end gets the error, each time") {
  const Outcome outcome = play("mapping");
  CHECK_THAT(outcome.output, Contains("\ntotal 84000\n") && Contains("\nerrors 2000\n"));
  CHECK_THAT(outcome.output, Contains("retired: fault at jdk.internal.misc.ScopedMemoryAccess.putByte"));
}

TEST_CASE("a full code cache only stops compilation") {
  const Outcome outcome = play("sum", {"-Xcomp", "-XX:ReservedCodeCacheSize=4k"});
  CHECK_THAT(outcome.output, Contains("not compiled: the code cache is full") && Contains("\nsum 18638676000\n"));
}

TEST_CASE("methods in a trace's scope are compiled, and their counts stay") {
  if (is_product) return skip(no_tracer);
  const Command counting{"-Xbatch", "--count-bytecodes", "--trace-scope=Scenes.square"};
  const Outcome mixed = play("sum", counting);
  CHECK(events(mixed, "Scenes.square(I)I") == Events{"compiled"});
  CHECK(events(mixed, "Scenes.sum()V @ 4") == Events{"compiled"});
  CHECK_THAT(mixed.errors, Contains("224000") && Catch::Equals(play("sum", counting + Command{"-Xint"}).errors));
}

TEST_CASE("--print-assembly shows the entries, the handlers and each node") {
  const std::string output = play("sum", {"--print-assembly=Scenes.square"}).output;
  CHECK_THAT(output, Contains("\nScenes.square(I)I  (") && Contains("  imul ") && !Contains("\nScenes.sum"));
  if (is_product) return skip_part("a product build has no comments in its code");
  for (const char* comment : {";; entry", ";; verified entry", ";; frame complete", "  mul\n", ";; unwind handler",
                              ";; deoptimisation handler"}) {
    CHECK_THAT(output, Contains(comment));
  }
}

TEST_CASE("--dump-graph writes a file for each pass that Graphviz takes") {
  const Scratch folder;
  play("sum", {"--dump-graph=Scenes.sum", "--dump-graph-to=" + folder / "new folder"});
  Command files;
  for (const auto& file : std::filesystem::directory_iterator(folder / "new folder")) files.push_back(file.path());
  std::ranges::sort(files);
  REQUIRE(files.size() == std::size(opto::pipeline) + 2);  // With parsing and code motion.
  CHECK_THAT(files.front(), Catch::Matches(".*/Scenes.sum-[0-9]+-01-parsing.dot"));
  const Outcome drawn = run(Command{"dot", "-Tplain"} + files);
  CHECK(drawn.errors == "");
  CHECK_THAT(drawn.output, Contains("loop") && Contains("root"));
}

TEST_CASE("a pattern that shows nothing is reported once, with the way out") {
  const Outcome outcome = play("sum", {"--print-assembly=Scenes.main", "--print-assembly=Scenes.square"});
  CHECK(outcome.errors ==
        "vm: --print-assembly=Scenes.main matched no method that was compiled.\n    A pattern covers the whole of "
        "package.Class.method, and -Xcomp compiles methods that never get hot.\n");
  CHECK_THAT(play("sum", {"-Xint", "--dump-graph=Scenes"}).errors, Contains("The compiler was off"));
}

TEST_CASE("a folder that cannot be written costs only the pictures") {
  const Scratch folder;
  const Outcome outcome =
      play("sum", {"--dump-graph=Scenes.square", "--dump-graph-to=" + folder.write("file", "") + "/x"});
  CHECK_THAT(outcome.errors, Contains("cannot write") && Contains("--dump-graph-to"));
}

TEST_CASE("compiled methods are in the perf map") {
  const std::string pid = run(vm_run() + Command{"-Xbatch", "--perf-map"} + scene("pid")).output;
  const std::string path = "/tmp/perf-" + pid + ".map";
  const std::string map = read_file(path);
  std::filesystem::remove(path);
  for (const std::string name : {"Scenes.square(I)I", "enter_compiled"}) {
    CAPTURE(name);
    CHECK(map.find(' ' + name + '\n') != std::string::npos);
  }
}

TEST_CASE("a crash in compiled code names it, and its callers") {
  const Outcome outcome = run(Command{"prlimit", "--core=0"} + vm_run() + Command{"-Xbatch"} + scene("crash"));
  CHECK(outcome.status == 128 + SIGSEGV);
  CHECK_THAT(outcome.errors, Contains("generated code `Scenes.length([I)I`") && Contains("at Scenes.crash(") &&
                                 !Contains("failed too"));
}

}  // namespace
}  // namespace vm::test
