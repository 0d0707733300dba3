#include <catch2/catch.hpp>

#include "base/build_facts.hpp"
#include "command/samples.hpp"
#include "support/compiler_modes.hpp"

namespace vm::test {
namespace {

using Catch::Contains;

// Both streams, and the status unless it is 0.
std::string summary(const Outcome& outcome) {
  return outcome.output + outcome.errors + (outcome.status == 0 ? "" : "status " + std::to_string(outcome.status));
}

std::string launch(const Command& words, const std::string& folder = "/", const Command& variables = {}) {
  return summary(run(Command{"env"} + variables + vm_run() + words, folder));
}

TEST_CASE("the command describes itself") {
  CHECK_THAT(summary(run({in_build("tools/vm"), "--help"})), Contains("\n  run ") && !Contains("status"));
  CHECK_THAT(summary(run({in_build("tools/vm"), "--version"})), Contains(vm_version) && !Contains("status"));
  CHECK_THAT(launch({"--help"}), Contains("--trace-at=N") && Contains("Examples:") && !Contains("status 2"));
}

TEST_CASE("the README's program runs") { CHECK(launch({in_build("classfiles/Hello.class")}) == "Hello, world!\n"); }

TEST_CASE("a class file finds its siblings from any folder") {
  CHECK(launch({sample_main()}) == "hello\n");
  CHECK(launch({"a/b/Main.class"}, sample_root()) == "hello\n");
  CHECK(launch({"Main.class"}, sample_root() + "/a/b") == "hello\n");
  CHECK(launch({"../b/./Main.class"}, sample_root() + "/a/b") == "hello\n");
}

TEST_CASE("a class file's root comes before -cp") {
  CHECK(launch({"-cp", "x:y", sample_main(), "property", "java.class.path"}) ==
        std::filesystem::canonical(sample_root()).native() + ":x:y\n");
}

TEST_CASE("a class file runs in the application's loader whatever its name or folder") {
  const Scratch scratch;
  copy_samples(scratch, "out");
  CHECK(launch({scratch.write("out/a/b/Main (1).class", read_file(sample_main()))}) == "hello\n");
  CHECK(launch({scratch.write("Main.class", read_file(sample_main())), "loader"}) == "app\n");
  CHECK(launch({scratch.write("download.bin", read_file(sample_main())), "loader"}) == "app\n");
}

TEST_CASE("paths and arguments with spaces and accents work in any locale") {
  const std::string locale = GENERATE("LC_ALL=C.UTF-8", "LC_ALL=C", "LC_ALL=xx_XX.UTF-8");
  const Scratch scratch;
  copy_samples(scratch, "mes données");
  CHECK(launch({scratch / "mes données/a/b/Main.class"}, "/", {locale}) == "hello\n");
  CHECK(launch({"a.b.Main"}, scratch / "mes données", {locale}) == "hello\n");
  CHECK(launch({sample_main(), "é è", ""}, "/", {locale}) == "é è|\n");
}

TEST_CASE("a class's name is looked up on the class path") {
  CHECK(launch({"a.b.Main"}, sample_root()) == "hello\n");
  CHECK(launch({"-classpath", sample_root(), "a/b/Main"}) == "hello\n");
  CHECK(launch({"a.b.Main"}, "/", {"CLASSPATH=" + sample_root()}) == "hello\n");
  CHECK(launch({"--class-path=" + sample_root(), "a.b.Main"}, "/", {"CLASSPATH=absent"}) == "hello\n");
}

TEST_CASE("options end at the program") {
  CHECK(launch({sample_main(), "--help", "-Xmx1", "@file"}) == "--help|-Xmx1|@file\n");
}

TEST_CASE("options reach the program") {
  CHECK(launch({"-Dcolour=deep red", sample_main(), "property", "colour"}) == "deep red\n");
  CHECK(launch({sample_main(), "assertions"}) == "false\n");
  CHECK(launch({"-ea:a...", sample_main(), "assertions"}) == "true\n");
  CHECK(launch({"--add-opens", "java.base/java.lang=ALL-UNNAMED", sample_main(), "opened"}) == "true\n");
  CHECK(launch({"-server", "-XX:+UseG1GC", "-Xshare:auto", "-Xint", "-Xss256k", "-Xms4m", sample_main()}) == "hello\n");
  CHECK(launch({sample_main(), "property", "x"}, "/", {"JAVA_TOOL_OPTIONS=-Dx=1"}) ==
        "1\nPicked up JAVA_TOOL_OPTIONS: -Dx=1\n");
}

TEST_CASE("the program has standard input and decides the status") {
  CHECK(summary(run(vm_run() + Command{sample_main(), "copy"}, "/", "line\n")) == "line\n");
  CHECK(launch({sample_main(), "exit", "42"}) == "status 42");
  CHECK_THAT(
      launch({sample_main(), "throw"}),
      Catch::StartsWith("Exception in thread \"main\" java.lang.IllegalStateException: as asked\n\tat a.b.Main") &&
          Catch::EndsWith("status 1"));
}

TEST_CASE("an argument file may hold options, the program and its arguments") {
  const Scratch scratch;
  const std::string file = scratch.write("args", "\xEF\xBB\xBF-cp\r\n\"" + sample_root() + "\"\r\na.b.Main one\r\n");
  CHECK(launch({"@" + file, "two"}) == "one|two\n");
}

TEST_CASE("a jar runs by its manifest, or from a folder of jars") {
  const Scratch scratch;
  REQUIRE(make_jar(scratch / "app.jar", {"--main-class", "a.b.Main"}).status == 0);
  CHECK(launch({scratch / "app.jar"}) == "hello\n");
  CHECK(launch({"-jar", "app.jar", "x", "y"}, scratch.path()) == "x|y\n");
  CHECK(launch({"-cp", scratch / "*", "a.b.Main"}) == "hello\n");
  CHECK(launch({"-p", scratch.path(), "-m", "app/a.b.Main", "property", "jdk.module.main"}) == "app\n");
}

TEST_CASE("with no command, the words are those of `vm run`") {
  const Scratch scratch;
  copy_samples(scratch, "lib");
  REQUIRE(make_jar(scratch / "app.jar", {"--main-class", "a.b.Main"}).status == 0);
  scratch.write("args", "-cp lib a.b.Main");
  const auto vm = [&](const Command& words) {
    return summary(run(Command{in_build("tools/vm")} + words, scratch.path()));
  };
  for (const Command& program : std::vector<Command>{{"-jar", "app.jar"},
                                                     {"app.jar"},
                                                     {"lib/a/b/Main.class"},
                                                     {"-cp", "lib", "a.b.Main"},
                                                     {"-p", "app.jar", "-m", "app/a.b.Main"},
                                                     {"-Xint", "app.jar"},
                                                     {"@args"}}) {
    CAPTURE(program);
    CHECK(vm(program + Command{"run", "--help"}) == "run|--help\n");
  }
  CHECK(vm({in_source("classfiles/Hello.java")}) == "Hello, world!\n");
  CHECK(vm({"-Xint", "--help"}) == launch({"--help"}));
}

TEST_CASE("a class whose name is in lower case runs, but a command comes before it") {
  const Scratch scratch;
  const std::string source = scratch.write("Two.java", R"(
      class dsiasm { public static void main(String[] words) { System.out.println("a class"); } }
      class disasm extends dsiasm {})");
  REQUIRE(run({jdk_tool("javac"), source}).status == 0);
  CHECK(summary(run({in_build("tools/vm"), "dsiasm"}, scratch.path())) == "a class\n");
  CHECK_THAT(summary(run({in_build("tools/vm"), "disasm", "--help"}, scratch.path())), Contains("Usage: vm disasm"));
  CHECK(launch({"disasm"}, scratch.path()) == "a class\n");
}

TEST_CASE("--version says so if the VM only interprets") {
  const std::string answer = run({in_build("tools/vm"), "--version"}).output;
  CHECK((answer.find("It only interprets") == std::string::npos) == has_compiler);
}

TEST_CASE("a source file is compiled and run") {
  CHECK(launch({in_source("classfiles/Hello.java")}) == "Hello, world!\n");
}

TEST_CASE("the stock launcher runs this VM, with this VM's options") {
  const Command java = stock_launcher() + Command{"-XXaltjvm=" + in_build("vm"), "-cp", sample_root()};
  CHECK_THAT(summary(run(java + Command{"--no-fold", "a.b.Main", "property", "java.vm.name"})), Contains("Codelet"));
  CHECK_THAT(summary(run(java + Command{"--gc-stress=x", "a.b.Main"})), Contains("positive number"));
}

}  // namespace
}  // namespace vm::test
