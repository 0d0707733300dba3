#include <catch2/catch.hpp>
#include <csignal>

#include "base/build_facts.hpp"
#include "base/build_kind.hpp"
#include "programs.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

using Catch::Contains;

std::string faults_library() { return in_build("tests/reliability/libfaults.so"); }

Outcome crash(const std::string& kind, const Command& flags = {}) {
  return run(limited({"-c 0"}) + vm_run() + Command{"-Xint"} + flags + reliability_classes() +
             Command{"Crashes", kind, faults_library()});
}

TEST_CASE("a crash in a codelet names the signal, the codelet, the Java stack and the version") {
  const Outcome outcome = crash("codelet", {"--no-fold"});
  CHECK(outcome.status == 128 + SIGSEGV);
  CHECK_THAT(outcome.errors, Contains("vm: crashed with SIGSEGV (Segmentation fault) at address 0x"));
  CHECK_THAT(outcome.errors, Contains(std::string("Version: Codelet VM ") + vm_version));
  CHECK_THAT(outcome.errors, Contains("Machine stack:\n    codelet `arraylength"));
  CHECK_THAT(outcome.errors, Contains("Java stack of \"victim\":\n"
                                      "    at Crashes.length(Crashes.java:29) bci 1\n"
                                      "    at Crashes.crash(Crashes.java:34)"));
  CHECK_THAT(outcome.errors, !Contains("failed too"));
}

TEST_CASE("a crash in an intrinsic names its stub and its method") {
  const Outcome outcome = crash("intrinsic");
  CHECK_THAT(outcome.errors, Contains("    libjvm.so+0x") && Contains("    stub `intrinsic`"));
  CHECK_THAT(outcome.errors, Contains("\"victim\":\n    at java.util.Arrays.fill(") && Contains("Crashes.java:35"));
}

TEST_CASE("native code that faults, aborts or runs out of stack is reported") {
  const auto [kind, signal] =
      GENERATE(table<std::string, int>({{"write", SIGSEGV}, {"abort", SIGABRT}, {"recurse", SIGSEGV}}));
  const Outcome outcome = crash(kind);
  CHECK(outcome.status == 128 + signal);
  CHECK_THAT(outcome.errors, Contains("    libfaults.so+0x") && Contains("    stub `native_call`"));
  CHECK_THAT(outcome.errors, Contains("\"victim\":\n    at Crashes." + kind + "(") && Contains("at Crashes.crash("));
}

TEST_CASE("native code that calls FatalError is named as the cause") {
  const Outcome outcome = crash("giveUp");
  CHECK(outcome.status == 128 + SIGABRT);
  CHECK_THAT(outcome.output, Catch::StartsWith("FATAL ERROR in native method: no "));
  CHECK_THAT(outcome.errors, Contains("a native method ended the run with FatalError: no ") && !Contains("\033"));
  CHECK_THAT(outcome.errors, Contains("\"victim\":\n    at Crashes.giveUp(") && !Contains("a bug in the VM"));
}

TEST_CASE("a crash leaves the trace complete up to the step that crashed") {
  if (is_product) return skip(no_tracer);
  const Scratch folder;
  crash("codelet", {GENERATE("--trace-bytecodes", "--trace-last=3"), "--trace-output=" + folder / "trace"});
  CHECK_THAT(read_file(folder / "trace"), Catch::EndsWith("1  arraylength\n"));
}

TEST_CASE("native code that calls exit leaves the trace and the report complete") {
  if (is_product) return skip(no_tracer);
  const Scratch folder;
  CHECK(crash("exit", {"--trace-output=" + folder / "trace", "--report=" + folder / "report"}).status == 7);
  CHECK_THAT(read_file(folder / "trace"), Catch::EndsWith("<Crashes.exit()V>\n"));
  CHECK_THAT(read_file(folder / "report"), Contains("ended: exit, status 7\n"));
}

TEST_CASE("a closure may call exit within a step") {
  if (is_product) return skip(no_tracer);
  CHECK(run(Command{"env", "CLOSURE_EXITS=1"} + vm_run() + Command{"--trace-closure=" + faults_library()} +
            reliability_classes() + Command{"Crashes", "exit", faults_library()})
            .status == 8);
}

TEST_CASE("a closure that crashes within a step does not hold up the trace or the report") {
  if (is_product) return skip(no_tracer);
  const Outcome outcome = crash("write", {"--trace-bytecodes", "--trace-closure=" + faults_library()});
  CHECK(outcome.status == 128 + SIGSEGV);
  CHECK_THAT(outcome.output, Contains("4     3  invokestatic"));
  CHECK_THAT(outcome.errors,
             Contains("    libfaults.so+0x") && Contains("at Crashes.main(") && !Contains("failed too"));
}

}  // namespace
}  // namespace vm::test
