// The intrinsics of checksums, digests, ciphers, Base64 and BigInteger.
#include <catch2/catch.hpp>
#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <string>

#include "base/build_kind.hpp"
#include "replay/recorded_run.hpp"
#include "support/compiler_modes.hpp"
#include "support/process.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

Command crypto_program(const Command& words) {
  Command command{"-Xmx64m", "-cp", in_build("tests/crypto")};
  for (const std::string package : {"java.math", "java.util", "com.sun.crypto.provider", "sun.security.provider",
                                    "sun.security.util.math.intpoly"}) {
    command.push_back("--add-opens=java.base/" + package + "=ALL-UNNAMED");
  }
  return command + words;
}

std::string output_of(const Command& command) {
  const Outcome outcome = run(command, Scratch().path());
  INFO(outcome.errors);
  REQUIRE(outcome.status == 0);
  REQUIRE(!outcome.output.empty());
  return outcome.output;
}

// Between them these choose each form of each routine that the processor can run.
Command each_processor() {
  if (!has_compiler) return {};  // Only x86-64 has more than one form.
  return GENERATE(Command(), Command{"--cpu-without=avx512"}, Command{"--cpu-without=avx2"},
                  Command{"--cpu-without=sha", "--cpu-without=pclmul", "--cpu-without=vaes"},
                  Command{"--cpu-without=all"});
}

bool has_aes() {
#ifdef __x86_64__
  return __builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul");
#else
  return false;
#endif
}

// How often the interpreter ran the codelets whose names have `name` in them.
int64_t dispatches(const Command& words, const std::string& name = "") {
  const Outcome outcome = run(vm_run() + Command{"-Xint", "--histogram=codelets"} + crypto_program(words));
  INFO(outcome.errors);
  REQUIRE(outcome.status == 0);
  std::istringstream report(outcome.errors);
  int64_t total = 0;
  for (std::string line; std::getline(report, line);) {
    if (line.find(name) != std::string::npos) total += std::strtoll(line.c_str(), nullptr, 10);
  }
  return total;
}

TEST_CASE("each routine agrees with HotSpot at every length and alignment") {
  static const std::string expected = output_of(hotspot() + crypto_program({"EveryLength"}));
  const Command processor = each_processor();
  CAPTURE(processor);
  CHECK(difference(output_of(vm_run() + processor + crypto_program({"EveryLength"})), expected) == "");
}

TEST_CASE("odd arguments have the same effects and exceptions as in the Java methods") {
  const Command program = crypto_program({"OddArguments"});
  static const std::string expected = output_of(vm_run() + Command{"--disable=intrinsics"} + program);
  const Command processor = GENERATE(Command(), Command{"--cpu-without=all"});
  CAPTURE(processor);
  CHECK(difference(output_of(vm_run() + processor + program), expected) == "");
}

TEST_CASE("long inputs run hardly any more bytecodes than short ones") {
  if (is_product) return skip(no_tracer);
  constexpr int64_t size = 1 << 18;
  if (!has_aes()) skip_part("the VM uses no instructions for AES on this processor");
  const Command ciphers = has_aes() ? Command{"aes"} : Command();
  const int64_t with_short_inputs = dispatches(Command{"LongRuns", "1024"} + ciphers);
  CHECK(dispatches(Command{"LongRuns", std::to_string(size)} + ciphers) < with_short_inputs + size / 8);
}

TEST_CASE("the checksums make no JNI calls") {
  if (is_product) return skip(no_tracer);
  const int64_t at_start = dispatches({"NativeChecksums", "0"}, "native_call");
  CHECK(at_start > 0);
  CHECK(dispatches({"NativeChecksums", "10000"}, "native_call") < at_start + 5000);
}

TEST_CASE("the arithmetic of lattices and of P-256 runs no bytecodes", "[.since25]") {
  if (is_product) return skip(no_tracer);
  // Most of these are reflection's.
  const auto [kind, most_in_a_round] = GENERATE(table<std::string, int64_t>({{"lattices", 2000}, {"curve", 300}}));
  CAPTURE(kind);
  CHECK(dispatches({"FieldCalls", kind, "2000"}) < dispatches({"FieldCalls", kind, "1000"}) + 1000 * most_in_a_round);
}

TEST_CASE("a recording has the checksums' JNI calls, so that it replays without intrinsics") {
  RecordedRun(Command{"-cp", in_build("tests/crypto"), "NativeChecksums", "100"})
      .check_replay({"--disable=intrinsics"});
}

TEST_CASE("the CRC32C of a mapped file that is cut short throws InternalError") {
  if (is_emulated()) return skip(not_emulated);
  CHECK(output_of(vm_run() + crypto_program({"ShortenedFile"})) == "read\nfault\nfault\n");
}

}  // namespace
}  // namespace vm::test
