#include <catch2/catch.hpp>

#include "base/build_kind.hpp"
#include "command/samples.hpp"

namespace vm::test {
namespace {

// `parts` are the thing, the cause and the way out.
void check_refusal(const Command& words, int status, const std::vector<std::string>& parts) {
  const Outcome outcome = run(vm_run() + words);
  CAPTURE(words, outcome.errors);
  CHECK(outcome.status == status);
  CHECK(outcome.output.empty());
  for (const std::string& part : parts) CHECK_THAT(outcome.errors, Catch::Contains(part));
}

TEST_CASE("a file that is missing, empty or not a class is refused") {
  const Scratch scratch;
  check_refusal({scratch / "Absent.class"}, 1, {"Absent.class", "No such file", "Check the path"});
  check_refusal({scratch / "Absent.java"}, 1, {"Absent.java", "No such file", "Check the path"});
  check_refusal({scratch.path()}, 1, {scratch.path(), "Is a directory", "Check the path"});
  check_refusal({scratch.write("Empty.class", "")}, 1, {"Empty.class", "is empty", "javac"});
  check_refusal({scratch.write("Text.class", "class Text {}")}, 1, {"Text.class", "not a class file", "javac"});
}

TEST_CASE("a class file that is cut off anywhere is refused") {
  const Scratch scratch;
  const std::string bytes = read_file(sample_main());
  for (size_t size = 1; size < bytes.size(); size += size < 12 ? 1 : 61) {
    check_refusal({scratch.write("Cut.class", bytes.substr(0, size))}, 1, {"Cut.class", "cut off", "again"});
  }
}

TEST_CASE("a class that is too new for any supported JDK is refused, as a file and by name") {
  const Scratch scratch;
  std::string bytes = read_file(sample_main());
  bytes[7] = 70;
  const std::string advice = "--release " + std::to_string(tested_jdk().release);
  check_refusal({scratch.write("a/b/Main.class", bytes)}, 1,
                {"Main.class", "Java 26", "JDKs found: 17 at", "17, 21 or 25", advice});
  check_refusal({"-cp", scratch.path(), "a.b.Main"}, 1, {"a.b.Main", "70", advice});
}

TEST_CASE("a class that is absent, misnamed or without main is refused") {
  check_refusal({"-cp", sample_root(), "Absent"}, 1, {"Absent", "cannot find", sample_root(), "Pass -cp"});
  check_refusal({"-cp", sample_root() + "/a/b", "Main"}, 1, {"a/b/Main", "wrong name", "full name"});
  check_refusal({sample_root() + "/a/b/Sibling.class"}, 1, {"a.b.Sibling", "not found", "public static void main"});
}

TEST_CASE("a jar that is missing, damaged or without a main class is refused") {
  const Scratch scratch;
  REQUIRE(make_jar(scratch / "library.jar").status == 0);
  check_refusal({scratch / "library.jar"}, 1, {"library.jar", "no Main-Class", "-cp"});
  check_refusal({"-jar", scratch / "absent.jar"}, 1, {"absent.jar", "No such file", "Check the path"});
  check_refusal({scratch.write("cut.jar", read_file(scratch / "library.jar").substr(0, 200))}, 1,
                {"cut.jar", "damaged", "again"});
}

TEST_CASE("a JDK for another processor is refused") {
  const Scratch scratch;
  scratch.write("release", "JAVA_VERSION=\"17.0.1\"\nOS_ARCH=\"s390x\"\n");
  check_refusal({"--jdk", scratch.path(), sample_main()}, 2, {"another processor, s390x", "Pass --jdk"});
}

TEST_CASE("a wrong command line gives status 2") {
  check_refusal({}, 2, {"no program", "vm run Hello.class"});
  check_refusal({"-cp"}, 2, {"-cp", "needs a value"});
  check_refusal({"--frobnicate", "Absent.class"}, 2, {"--frobnicate", "unknown option", "--help"});
  check_refusal({"--jdk", "/absent", sample_main()}, 2, {"/absent", "no such folder", "Pass --jdk"});
  check_refusal({"@/absent"}, 2, {"/absent", "No such file", "@@"});
  CHECK(run({in_build("tools/vm")}).status == 2);
}

TEST_CASE("a mistyped or misplaced command is a wrong command line, and a missing class is not") {
  const auto [words, status, message] = GENERATE(table<Command, int, std::string>({
      {{"dsiasm", "X"}, 2, "unknown command dsiasm, and no class on the class path has that name."},
      {{"dsiasm", "X"}, 2, "The nearest command is `vm disasm`."},
      {{"Verify", "X"}, 2, "The nearest command is `vm verify`."},
      {{"-Xint", "run", "X"}, 2, "the command run must come first"},
      {{"--verison"}, 2, "unknown option"},
      {{""}, 2, "no program"},
      {{"Absent"}, 1, "cannot find the class Absent"},
      {{"a.b.absent"}, 1, "cannot find the class a.b.absent"},
      {{"-cp", ".", "absent"}, 1, "cannot find the class absent"},
      {{"run", "dsiasm"}, 1, "cannot find the class dsiasm"},
  }));
  const Outcome outcome = run(Command{in_build("tools/vm")} + words, Scratch().path());
  CAPTURE(words);
  CHECK(outcome.status == status);
  CHECK(outcome.output.empty());
  CHECK_THAT(outcome.errors, Catch::Contains(message));
}

TEST_CASE("a wrong step or trace file is refused before the program runs") {
  check_refusal({"--trace-at=0", sample_main()}, 2, {"--trace-at=0", is_product ? "product" : "positive number"});
  check_refusal({"--trace-output=/absent/trace", sample_main()}, 2,
                {"/absent/trace", is_product ? "product" : "No such file"});
}

TEST_CASE("a name's control characters do not reach the terminal") {
  check_refusal({"\x1B[2J.class"}, 1, {"\\x1b[2J.class"});
  check_refusal({"--\x1B[2J"}, 2, {"--\\x1b[2J"});
}

}  // namespace
}  // namespace vm::test
