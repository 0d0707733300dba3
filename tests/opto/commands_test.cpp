// -XX:CompileCommand and its relatives.
#include <catch2/catch.hpp>

#include "base/settings/compile_commands.hpp"
#include "base/text/text_lines.hpp"
#include "opto/scenes.hpp"
#include "support/scratch.hpp"

namespace vm::test {
namespace {

using Catch::Contains;

bool excludes(const std::string& lines, std::string_view klass, std::string_view method) {
  CompileCommands commands;
  for (const std::string& line : split_lines(lines)) commands.add(line);
  return commands.applies(Directive::exclude, klass, method, "(Ljava/lang/String;)I");
}

std::string assembly_of(const std::string& method, const Command& flags) {
  return play("consume", Command{"--print-assembly=Scenes." + method} + flags).output;
}

TEST_CASE("a command names a method in each of HotSpot's ways") {
  for (const char* line : {"exclude,a/b/C.run", "exclude,a.b.C::run", "exclude a/b/C run", "exclude,a/b/C,run",
                           "Exclude,*.run", "exclude,a/b/*.*", "exclude,*b*::r*", "exclude,*C.*un", "exclude,*::*",
                           "exclude,a/b/C.run(Ljava/lang/String;)I", "exclude,a.b.C::run(Ljava.lang.String;)",
                           "exclude a/b/C run (L*", "exclude,a/b/C.run,true", "option,a/b/C.run,Exclude",
                           "option,a/b/C.run,bool,exclude,true", "\t exclude , a/b/C.run  # slow\r\n"}) {
    CAPTURE(line);
    CHECK(excludes(line, "a/b/C", "run"));
  }
  for (const char* line : {"exclude,a/b/C.ru", "exclude,b/C.run", "exclude,a/b/C.run()", "dontinline,a/b/C.run",
                           "# exclude,a/b/C.run", "exclude,*.*\nexclude,a/b/C.run,false", "exclude,a*C.run", "exclude",
                           "exclude,*", "exclude,.run", "exclude,a/b/C.", "option,a/b/C.run"}) {
    CAPTURE(line);
    CHECK(!excludes(line, "a/b/C", "run"));
  }
}

TEST_CASE("commands are repeated as on HotSpot, until one says quiet") {
  const Command flags{"-XX:+UnlockExperimentalVMOptions",
                      "-XX:CompileCommand=blackhole,some/Class.method",
                      "-XX:CompileCommand=inline,a.B*::*(I)V",
                      "-XX:CompileCommand=quiet",
                      "-XX:CompileCommand=exclude,A.f",
                      "-cp",
                      in_build("classfiles"),
                      "Hello"};
  const Outcome ours = run(vm_run() + flags);
  CHECK(ours.output == run(hotspot() + flags).output);
  CHECK(ours.errors == "");
  const Command list{"-XX:CompileOnly=A::f,b.C::g", "-cp", in_build("classfiles"), "Hello"};
  CHECK(run(vm_run() + list).output == run(hotspot() + list).output);
}

TEST_CASE("a blackhole keeps its arguments computed, and is not called") {
  CHECK_THAT(assembly_of("mix", {}), !Contains("imul"));
  const std::string kept = assembly_of("mix", {"-XX:CompileCommand=blackhole,Scenes.swallow"});
  CHECK_THAT(kept, Contains("  imul ") && Contains("  sqrtsd ") && Contains("0 inlined methods"));
}

TEST_CASE("a method that does something is no blackhole") {
  const Outcome outcome = play("sum", {"-XX:CompileCommand=blackhole,Scenes.square"});
  CHECK_THAT(outcome.output, Contains("\nsum 18638676000\n"));
  CHECK(outcome.errors == "vm: Scenes.square(I)I is no blackhole: only an empty, static, void method can be one.\n");
}

TEST_CASE("dontinline, inline, exclude and compileonly steer the compiler") {
  const auto log_of = [](const std::string& scene, const std::string& command) {
    return play(scene, {"-XX:CompileCommand=quiet", "-XX:CompileCommand=" + command});
  };
  const std::string loop = "Scenes.sum()V @ 4  compiled: 38 bytes and ";
  CHECK_THAT(play("sum").output, Contains(loop + "1 inlined"));
  CHECK_THAT(log_of("sum", "dontinline,Scenes.square").output, Contains(loop + "0 inlined"));

  const Outcome excluded = log_of("sum", "exclude,Scenes.square");
  CHECK(events(excluded, "Scenes.square(I)I") == Events{"not compiled: a CompileCommand excludes it"});
  CHECK_THAT(excluded.output, Contains(loop + "0 inlined") && Contains("\nsum 18638676000\n"));

  const Outcome only = log_of("sum", "compileonly,Scenes.sum");
  CHECK(events(only, "Scenes.square(I)I") == Events{"not compiled: no compileonly command names it"});
  CHECK_THAT(only.output, Contains(loop + "1 inlined"));

  // The call is too rare to be inlined unasked.
  const std::string caller = "Scenes.seldom(I)I  compiled: 17 bytes and ";
  CHECK_THAT(play("consume").output, Contains(caller + "0 inlined"));
  CHECK_THAT(log_of("consume", "inline,Scenes.polynomial").output, Contains(caller + "1 inlined"));
}

TEST_CASE("a file of commands works however it was saved") {
  const Scratch folder;
  const std::string utf16{
      "\xff\xfe"
      "e\0x\0c\0l\0u\0d\0e\0 \0*\0.\0s\0q\0*\0\r\0\n\0",
      32};
  for (const std::string& text : {std::string("quiet\n# A comment.\n\nexclude Scenes square\n"),
                                  std::string("\xef\xbb\xbf"
                                              "exclude,Scenes.square\r\nquiet\r\n"),
                                  std::string("quiet\rexclude,Scenes::square"), utf16}) {
    const Outcome outcome = play("sum", {"-XX:CompileCommandFile=" + folder.write("commands", text)});
    CAPTURE(text);
    CHECK(events(outcome, "Scenes.square(I)I") == Events{"not compiled: a CompileCommand excludes it"});
    CHECK(outcome.errors == "");
  }
}

TEST_CASE("a command that cannot be followed costs one line, which says why") {
  const auto complaint = [](const std::string& flag) { return play("sum", {flag}).errors; };
  CHECK_THAT(
      complaint("-XX:CompileCommand=exclud,A.\033f"),
      Catch::Matches("vm: warning: CompileCommand 'exclud,A[^\033]*' is ignored: the commands here are .*exclude.*\n"));
  CHECK_THAT(complaint("-XX:CompileCommand=exclude,A"), Contains("write the method as a/b/C.name"));
  CHECK_THAT(complaint("-XX:CompileCommand=exclude,A.f,yes"), Contains("only true or false"));
  CHECK(complaint("-XX:CompileCommandFile=missing") ==
        "vm: warning: -XX:CompileCommandFile=missing is ignored: there is no such file.\n");
  CHECK(complaint("-XX:CompileCommand=CompileThresholdScaling,A.f,0.5") == "");
}

TEST_CASE("-XX:+PrintCompilation has HotSpot's columns") {
  const std::string log = run(vm_run() + Command{"-Xbatch", "-XX:+PrintCompilation"} + scene("surprise")).output;
  CHECK_THAT(log,
             Catch::Matches(R"([^]* +\d+ +\d+       4       Scenes::sign \(\d+ bytes\)   made not entrant\n[^]*)"));
  CHECK_THAT(run(vm_run() + Command{"-Xbatch", "-XX:+PrintCompilation"} + scene("sum")).output,
             Contains(" %     4       Scenes::sum @ 4 (38 bytes)\n"));
}

}  // namespace
}  // namespace vm::test
