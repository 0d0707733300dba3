#include <catch2/catch.hpp>
#include <csignal>
#include <regex>
#include <sstream>

#include "base/format.hpp"
#include "command/samples.hpp"
#include "launch/flags/hotspot_flags.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

using Catch::Contains;

Command probing(const Command& flags, const Command& questions) {
  return flags + Command{"-cp", sample_root(), "Probe"} + questions;
}

Outcome probe(const Command& flags, const Command& questions) { return run(vm_run() + probing(flags, questions)); }

// `expected` shows that the flags have had an effect. `prefix` is for `env`.
void check_as_hotspot(const Command& flags, const Command& questions, const std::string& expected,
                      const Command& prefix = {}) {
  const Outcome ours = run(Command{"env"} + prefix + vm_run() + probing(flags, questions));
  const Outcome theirs = run(Command{"env"} + prefix + hotspot() + probing(flags, questions));
  CAPTURE(flags, ours.errors);
  CHECK(ours.output == theirs.output);
  CHECK(ours.status == theirs.status);
  CHECK_THAT(ours.output, Contains(expected));
}

TEST_CASE("flags change what a program sees, as on HotSpot", "[each_release]") {
  check_as_hotspot({"-XX:ActiveProcessorCount=7", "-XX:AutoBoxCacheMax=2000", "-XX:MaxJavaStackTraceDepth=1500",
                    "-XX:-ShowCodeDetailsInExceptionMessages", "-XX:+DisableExplicitGC", "-XX:MaxDirectMemorySize=1k",
                    "-Xrs", "-XX:+UnlockDiagnosticVMOptions", "-XX:+ShowHiddenFrames"},
                   {"processors", "boxes", "depth", "null", "collected", "signal:TERM", "signal:USR1", "frames"},
                   "7\ntrue\n1500\nnull\nfalse\nfalse\ntrue\n[lambda$frames$1, run, frames,");
  check_as_hotspot({"-XX:MaxJavaStackTraceDepth=0"}, {"depth", "boxes", "collected", "signal:TERM", "null", "frames"},
                   "2003\nfalse\ntrue\ntrue\nCannot invoke");
  check_as_hotspot({"-XX:-StackTraceInThrowable"}, {"depth", "null"}, "0\nnull\n");
}

TEST_CASE("the heap and the compiler follow their flags") {
  CHECK(
      probe({"-XX:MaxRAM=1g", "-XX:MaxRAMPercentage=75", "-XX:TieredStopAtLevel=0"}, {"heap", "property:java.vm.info"})
          .output == "768\ninterpreted mode\n");
  CHECK(probe({"-XX:MaxRAM=1g", "-XX:InitialRAMPercentage=12.5"}, {"initial"}).output == "128\n");
  CHECK_THAT(probe({"-XX:MaxRAM=1t"}, {}).errors, Contains("is lowered to"));
}

TEST_CASE("the first lack of heap does what the flags ask for, as on HotSpot", "[each_release]") {
  check_as_hotspot({"-Xmx16m", "-XX:+ExitOnOutOfMemoryError", "-XX:MaxDirectMemorySize=1k"}, {"direct", "fill"},
                   "refused\nTerminating due to java.lang.OutOfMemoryError: Java heap space\n");
  check_as_hotspot({"-Xmx16m", "-XX:OnOutOfMemoryError=echo 100%%;  exit 1;; echo more;"}, {"huge", "fill"}, "100%\n");
}

TEST_CASE("a lack of heap can kill the process, or abort it") {
  const Outcome killed = probe({"-Xmx16m", "-XX:OnOutOfMemoryError=kill -9 %p"}, {"fill"});
  CHECK(killed.status == 128 + SIGKILL);
  CHECK_THAT(killed.output, Contains("Executing") && !Contains("caught"));

  const Outcome aborted =
      run(Command{"prlimit", "--core=0"} + vm_run() +
          probing({"-Xmx16m", "-XX:+CrashOnOutOfMemoryError", "-XX:+ExitOnOutOfMemoryError"}, {"fill"}));
  CHECK(aborted.status == 128 + SIGABRT);
  CHECK(aborted.output == "Aborting due to java.lang.OutOfMemoryError: Java heap space\n");
  CHECK_THAT(aborted.errors, Contains("at Probe.fillHeap") && !Contains("bug in the VM"));
}

TEST_CASE("-Xrs leaves SIGQUIT to end the process") {
  const auto quit = [](const std::string& flag) {
    const Command words = probing({flag, "-XX:OnOutOfMemoryError=kill -QUIT %p"}, {"huge"});
    return run(Command{"prlimit", "--core=0", "env", "--default-signal=QUIT"} + vm_run() + words).status;
  };
  CHECK(quit("-Xrs") == 128 + SIGQUIT);
  CHECK(quit("-server") == 0);
}

TEST_CASE("an ignored flag gets one line on standard error, under either launcher, and the run goes on") {
  for (const Command& java : {vm_run(), stock_launcher() + Command{"-XXaltjvm=" + in_build("vm")}}) {
    const Outcome outcome = run(java + probing({"-XX:+UseG1GC", "-XX:+UseZgc"}, {"boxes"}));
    CHECK(outcome.errors ==
          "vm: warning: -XX:+UseZgc is ignored: there is no such flag. The nearest is -XX:+UseZGC.\n");
    CHECK(outcome.output == "false\n");
    CHECK(outcome.status == 0);
  }
  CHECK(probe({"-XX:+UseZgc", "-XX:-PrintWarnings"}, {}).errors.empty());
}

TEST_CASE("the table has HotSpot's flags", "[each_release]") {
  std::istringstream lines(run(hotspot() + Command{"-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions",
                                                   "-XX:+PrintFlagsFinal", "-version"})
                               .output);
  lines.ignore(100, '\n');
  size_t known = 0;
  Command unknown;
  for (std::string type, name, rest; std::getline(lines >> type >> name, rest);) {
    const std::string word = flag_word(name, type == "bool" ? FlagType::boolean : FlagType::text, "");
    flag_set_by(word) != nullptr ? void(known++) : unknown.push_back(word);
  }
  CAPTURE(unknown);
  CHECK(known > 600);
  CHECK(unknown.size() < 20);  // An update of the JDK may add a few.
}

TEST_CASE("every source of options reaches the program and the beans, as on HotSpot", "[each_release]") {
  const Scratch scratch;
  check_as_hotspot(
      {"-XX:Flags=" + scratch.write("flags", "# Boxes.\nAutoBoxCacheMax=2k\n"), "-Dx=2",
       "-XX:VMOptionsFile=" + scratch.write("options", "-Xmx64m\n'-XX:OnOutOfMemoryError=echo a'\n")},
      {"property:x", "property:y", "flag:AutoBoxCacheMax", "flag:MaxHeapSize", "flag:OnOutOfMemoryError",
       "flag:MaxRAMPercentage", "flag:DisableExplicitGC", "flag:ActiveProcessorCount", "flag:Bogus",
       "flag:ObjectAlignmentInBytes"},
      "3\n4\n2048 CONFIG_FILE\n67108864 VM_CREATION\necho a VM_CREATION\n62.5 ENVIRON_VAR\n",
      {"JAVA_TOOL_OPTIONS=-Dx=1 -Dy=1 -XX:MaxRAMPercentage=62.5", "_JAVA_OPTIONS=-Dx=3", "JDK_JAVA_OPTIONS=-Dy=4"});
}

TEST_CASE("the reports of flags have HotSpot's layout") {
  const std::string output =
      probe({"-XX:+PrintFlagsFinal", "-XX:+PrintCommandLineFlags", "-XX:+PrintVMOptions", "-Xmx64m"}, {}).output;
  CHECK_THAT(output, Contains("VM option '+PrintFlagsFinal'\n") && Contains(" -XX:MaxHeapSize=67108864 ") &&
                         Contains("\n[Global flags]\n"));
  const std::string theirs = run(hotspot() + Command{"-XX:+PrintFlagsFinal", "-Xmx64m", "-version"}).output;
  for (const char* name : {"MaxHeapSize", "MaxRAMPercentage", "DisableExplicitGC", "OnOutOfMemoryError"}) {
    std::smatch line;
    REQUIRE(std::regex_search(theirs, line, std::regex(format(" {} .*\n", name))));
    CHECK_THAT(output, Contains(line.str()));
  }
}

TEST_CASE("PrintInterpreter lists the codelets before the program runs") {
  CHECK_THAT(probe({"-XX:+PrintInterpreter", "--no-fold"}, {"boxes"}).output,
             Contains("\nInterpreter\n") && Contains("\niadd") && Catch::EndsWith("\nfalse\n"));
}

TEST_CASE("libraries can work out the layout and the version", "[each_release]") {
  CHECK_THAT(probe({"-XX:-UseCompressedOops"}, {"layout", "version", "property:java.vm.name"}).output,
             Catch::StartsWith("8 4, 8 4\ntrue\nCodelet") && Contains("OpenJDK"));
}

TEST_CASE("-D does not overwrite what describes the VM", "[each_release]") {
  Command flags;
  Command questions;
  for (const char* name : {"java.vm.name", "java.vm.version", "java.vm.vendor", "java.vm.info", "jdk.debug",
                           "java.vm.specification.version", "sun.management.compiler", "jdk.module.limitmods",
                           "jdk.boot.class.path.append"}) {
    flags.push_back(format("-D{}=wrong", name));
    questions.push_back(format("property:{}", name));
  }
  CHECK(probe(flags, questions).output == probe({}, questions).output);
  CHECK(probe({"-Dsun.boot.library.path=/more", "-Dsun.nio.MaxDirectMemorySize=1", "-Djava.vm.mine=1"},
              {"property:sun.boot.library.path", "direct", "property:java.vm.mine"})
            .output == tested_jdk().home + "/lib:/more\n1048576\n1\n");
}

// From nothing, since a machine may have no sources of locales.
Command latin1_variables(const Scratch& scratch) {
  std::string characters = "<code_set_name> ISO-8859-1\nCHARMAP\n";
  for (int code = 0; code < 256; code++) characters += format("<U{0:04X}> \\x{0:02x}\n", code);
  run({"localedef", "--force", "--charmap", scratch.write("characters", characters + "END CHARMAP\n"), "--inputfile",
       scratch.write("source", "LC_CTYPE\nEND LC_CTYPE\n"), scratch / "latin1"});
  return {"LOCPATH=" + scratch.path().native(), "LC_ALL=latin1"};
}

TEST_CASE("properties are in the locale's encoding, as arguments are", "[each_release]") {
  if (is_emulated()) return skip(not_emulated);
  const Scratch scratch;
  const std::string folder = scratch / "caf\xE9";
  std::filesystem::create_directory(folder);
  check_as_hotspot({"-Dfolder=" + folder}, {"folder:" + folder, "property:sun.jnu.encoding"},
                   "true true true\nISO-8859-1\n", latin1_variables(scratch));
}

TEST_CASE("a class file's name need not be in the locale's encoding") {
  if (is_emulated()) return skip(not_emulated);
  const Scratch scratch;
  std::string bytes = read_file(sample_main());
  for (size_t at = 0; (at = bytes.find("a/b/Main", at)) != std::string::npos;) bytes.replace(at, 8, "a/b/Män");
  const Outcome outcome = run(Command{"env"} + latin1_variables(scratch) + vm_run() +
                              Command{scratch.write("Main.class", bytes), "loader"});
  CHECK(outcome.output + outcome.errors == "app\n");
}

}  // namespace
}  // namespace vm::test
