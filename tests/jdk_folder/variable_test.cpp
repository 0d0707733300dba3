#include <filesystem>

#include "jdk_folder/user.hpp"

namespace vm::test {
namespace {

TEST_CASE("CODELET_OPTIONS reaches each JVM that is this VM, and no other", "[each_release]") {
  const User user;
  const std::string options = "'--record=" + user.files / "the runs/%p.rec'";
  std::filesystem::create_directory(user.files / "the runs");
  const Command chain = Command{"CODELET_OPTIONS=" + options, user.make_jdk_folder("jdk") + "/bin/java"} +
                        Command{"-Dinherit=true"} + parent + Command{"{home}/bin/java", "-Dinherit=true"} + parent +
                        stock_launcher() + where;
  CHECK(user.output_of(chain) == "Picked up CODELET_OPTIONS: " + options + '\n' + on_hotspot());
  CHECK(std::distance(std::filesystem::directory_iterator(user.files / "the runs"), {}) == 2);
}

TEST_CASE("CODELET_OPTIONS counts after JAVA_TOOL_OPTIONS, and before the command line") {
  const User user;
  const Outcome outcome = user.run(Command{"JAVA_TOOL_OPTIONS=-Dx.a=1 -Dx.b=1", "CODELET_OPTIONS=-Dx.b=2 -Dx.c=2"} +
                                   vm_run() + Command{"-Dx.c=3", "-XshowSettings:properties", "-version"});
  CHECK_THAT(outcome.errors, Catch::Contains("x.a = 1\n    x.b = 2\n    x.c = 3\n"));
}

TEST_CASE("an output in CODELET_OPTIONS needs the process id in its name") {
  const User user;
  const std::string file = user.files.write("options", "--record=one");
  for (const std::string& option :
       Command{"--record=one", "--record-on-failure=one", "--trace-output=one", "--report=one", "--profile=one",
               "--dump-classes=one", "--dump-graph-to=one", "-XX:VMOptionsFile=" + file}) {
    const Outcome outcome = user.run(Command{"CODELET_OPTIONS=" + option} + vm_run() + where);
    CHECK_THAT(outcome.errors, Catch::Contains("=one") && Catch::Contains("Put %p in the name"));
    CHECK(outcome.status == 2);
  }
  CHECK_FALSE(std::filesystem::exists(user.files / "one"));
  CHECK(user.output_of(Command{"CODELET_OPTIONS=--record=/dev/null"} + vm_run() + where) == on_this_vm());
}

}  // namespace
}  // namespace vm::test
