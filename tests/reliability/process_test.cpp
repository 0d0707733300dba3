// What the process inherits, and what native code in it does.
#include <catch2/catch.hpp>

#include "programs.hpp"
#include "support/compiler_modes.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

using Catch::Contains;

// Its output, then its status if that is not 0.
std::string result_of(const Command& command) {
  const Outcome outcome = run(command, ".", "", 60);
  return outcome.output + outcome.errors + (outcome.status == 0 ? "" : "status " + std::to_string(outcome.status));
}

std::string inheriting(const Command& prefix, const Command& arguments, const Command& options = {}) {
  return result_of(prefix + vm_run() + options + reliability_classes() + Command{"Inherited"} + arguments);
}

std::string beside_natives(const std::string& what, const Command& options = {}, const Command& prefix = {}) {
  return result_of(prefix + vm_run() + options + reliability_classes() +
                   Command{"--enable-native-access=ALL-UNNAMED", "BesideNatives",
                           in_build("tests/reliability/libbeside_natives.so"), what});
}

Command with_memory_limit(const std::string& limit) { return limited({limit}) + Command{"env", "MALLOC_ARENA_MAX=2"}; }

TEST_CASE("the soft limit on open files is raised to the hard one") {
  CHECK(inheriting(limited({"-Sn 64", "-Hn 400"}), {"files"}) == "opened 300\n");
}

TEST_CASE("a signal that was blocked is delivered, and one that was ignored is not") {
  if (is_emulated()) return skip(not_emulated);
  const auto [name, status] =
      GENERATE(table<std::string, std::string>({{"HUP", "129"}, {"INT", "130"}, {"TERM", "143"}}));
  CHECK(inheriting({"env", "--default-signal", "--block-signal"}, {"signal", name}) == "hook\nstatus " + status);
  CHECK(inheriting({"env", "--ignore-signal=" + name}, {"no signal", name}) == "still running\nhook\n");
}

TEST_CASE("a child process does not inherit an ignored SIGPIPE, or a blocked SIGTERM") {
  if (is_emulated()) return skip(not_emulated);
  CHECK(inheriting({"env", "--ignore-signal=PIPE"}, {"child", "PIPE"}) == "");
  CHECK(inheriting({"env", "--block-signal=TERM"}, {"child", "TERM"}) == "");
  CHECK(inheriting({"env", "--ignore-signal=HUP"}, {"child", "HUP"}) == "survived\n");
}

TEST_CASE("a file does not take the place of a closed standard descriptor") {
  if (is_emulated()) return skip(not_emulated);
  const Scratch folder;
  CHECK(inheriting({"sh", "-c", R"(exec "$@" <&- >&- 2>&-)", "sh"}, {"closed", folder / "file"}) == "");
  CHECK(read_file(folder / "file") == "for the file");
}

TEST_CASE("a limit on memory leaves room for hundreds of threads, and for a million references") {
  if (is_emulated()) return skip(not_emulated);
  const Command prefix = with_memory_limit(GENERATE("-v 4000000", "-d 1000000"));
  CHECK(inheriting(prefix, {"threads"}, {"-Xmx64m"}) == "started\n");
  CHECK(beside_natives("hoard", {}, prefix) == "true\n");
}

TEST_CASE("the default heap keeps within a limit on memory") {
  if (is_emulated()) return skip(not_emulated);
  const Command prefix = with_memory_limit(GENERATE("-v 2200000", "-d 300000"));
  CHECK(inheriting(prefix, {"heap", GENERATE("100", "1000000")}) == "filled\n");
}

TEST_CASE("a heap that is larger than the limit on data is used as far as it can be") {
  if (is_emulated()) return skip(not_emulated);
  CHECK(inheriting(with_memory_limit("-d 300000"), {"heap", "1000000"}, {"-Xmx4g"}) == "filled\n");
}

TEST_CASE("a limit that is too low to start with is named") {
  if (is_emulated()) return skip(not_emulated);
  CHECK_THAT(inheriting(limited({GENERATE("-v 500000", "-v 1400000", "-d 22000", "-d 42000")}), {"files"}),
             Contains("ulimit") && Contains("\nstatus ") && !Contains("crashed"));
}

TEST_CASE("a limit on the size of files does not stop the compiler") {
  if (!has_compiler) return skip(no_compiler);
  CHECK_THAT(inheriting(limited({"-f 1000"}), {"hot"}, {"-Xbatch", "--print-compilation"}),
             Contains("Inherited.mix") && !Contains("not compiled"));
}

TEST_CASE("an embedder's first thread overflows its stack, whatever the limit on that") {
  if (is_emulated()) return skip(not_emulated);
  // The cap on address space keeps a failure from taking all the machine's memory.
  const Command prefix = limited({"-v 3000000", GENERATE("-s $(ulimit -Hs)", "-s 8192", "-s 600")});
  CHECK(result_of(prefix + Command{in_build("tests/reliability/first_thread"), in_build("vm/libjvm.so"),
                                   in_build("tests/reliability"), "Inherited", "overflow"}) ==
        "overflow\noverflow\noverflow\noverflow\noverflow\n");
}

TEST_CASE("Java's arithmetic ignores the floating-point mode of C, which gets its own back") {
  const std::string quotients = "3fd5555555555555 5555555555555 Infinity\n";
  const std::string for_one_mode = quotients + "true\n" + quotients;
  CHECK(beside_natives("modes") == for_one_mode + for_one_mode + for_one_mode);
}

TEST_CASE("a thread that stays in a critical region holds up neither the end, nor stack traces, nor allocation") {
  CHECK(beside_natives("return") == "");
  CHECK(beside_natives("exit") == "status 3");
  CHECK(beside_natives("work", {"-Xmx200m"}) == "increment\n[1, 1]\n");
}

TEST_CASE("no collection moves an array that is in a critical region") {
  CHECK(beside_natives("collect", {"-Xmx8m"}) == "lost 0\nlost 0\nlost 0\n");
}

TEST_CASE("the early updates of JDK 17 can ask whether a thread is alive") {
  CHECK(beside_natives("alive") == "false\ntrue\nfalse\n");
}

}  // namespace
}  // namespace vm::test
