#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "base/settings/techniques.hpp"
#include "bench/benched.hpp"
#include "support/compiler_modes.hpp"

namespace vm::test {
namespace {

using Catch::Contains;
using Json = nlohmann::json;

Json report_of(const Command& command) {
  const Outcome outcome = run(command);
  CAPTURE(outcome.errors);
  REQUIRE(outcome.status == 0);
  return Json::parse(outcome.output);
}

Json quick_report(const Command& words) { return report_of(quick_bench() + Command{"--json"} + words); }

int64_t growth(const Json& before, const Json& after, const char* key) {
  return after.at(key).get<int64_t>() - before.at(key).get<int64_t>();
}

TEST_CASE("the list has the benchmarks and every technique") {
  const Outcome outcome = run(vm_bench() + Command{"--list"});
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.output, Contains("call-interface") && Contains("kernel-library"));
  for (const TechniqueInfo& technique : technique_table()) CHECK_THAT(outcome.output, Contains(technique.name));
}

TEST_CASE("a program's counts are exact, and leave out the start-up") {
  const Json shorter = quick_report({laps_class(), "10000"})["benchmarks"][0];
  const Json longer = quick_report({laps_class(), "30000"})["benchmarks"][0];
  CHECK(shorter["name"] == "Laps 10000");
  CHECK(growth(shorter, longer, "bytecodes") == 20000 * bytecodes_in_a_lap);
  CHECK(shorter["bytecodes"].get<int>() - 10000 * bytecodes_in_a_lap < 2000);
  const int64_t folded = growth(shorter, longer, "dispatches");
  const int64_t plain = growth(shorter["comparisons"][0], longer["comparisons"][0], "dispatches");
  CHECK(plain == 20000 * bytecodes_in_a_lap);
  CHECK(folded > 0);
  CHECK(folded < plain);
}

TEST_CASE("the figures follow from the raw samples and counts") {
  const Json report = report_of(vm_bench() + Command{"--json", "--repeats=3", "call-static"});
  CHECK(report["version"] == 1);
  CHECK(report["floor"]["samples"].size() == 3);
  REQUIRE(report["benchmarks"].size() == 1);
  const Json& result = report["benchmarks"][0];
  // fibonacci(28) has 514229 leaves of 6 bytecodes, and one inner call fewer, of 13.
  const double bytecodes = result["bytecodes"];
  CHECK(bytecodes == Approx(514229 * 6 + 514228 * 13).epsilon(0).margin(30));
  std::vector<double> samples = result["samples"];
  REQUIRE(samples.size() == 3);
  std::sort(samples.begin(), samples.end());
  CHECK(result["ns_per_bytecode"].get<double>() == Approx(samples[1] / bytecodes));
  CHECK(result["bytecodes_per_second"].get<double>() == Approx(1e9 * bytecodes / samples[1]));
  CHECK(result["spread"].get<double>() == Approx((samples[2] - samples[0]) / 2 / samples[1]));
  CHECK(result["dispatches_per_bytecode"].get<double>() == Approx(result["dispatches"].get<double>() / bytecodes));
  CHECK(result["counters"].is_null() == report["counters_unavailable"].is_string());
}

TEST_CASE("every built-in benchmark agrees with HotSpot, and folding saves dispatches") {
  const std::string java = jdk_tool("java") + " -Xint";
  const Json report = quick_report({"--vs", java});
  CHECK(report["benchmarks"].size() >= 15);
  for (const Json& result : report["benchmarks"]) {
    INFO(result["name"]);
    CHECK(result["results_checked"] == true);
    REQUIRE(result["comparisons"].size() == (has_compiler ? 3 : 2));
    CHECK(result["comparisons"][0]["name"] == "plain");
    CHECK(result["comparisons"][0]["dispatches"] > result["dispatches"]);
    CHECK(result["comparisons"][1]["name"] == (has_compiler ? "compiled" : java));
    CHECK(result["comparisons"][1]["dispatches"].is_null());
    CHECK(result["comparisons"].back()["name"] == java);
  }
}

TEST_CASE("a disabled technique is compared with having it") {
  const Json report = quick_report({"--disable=pending-operands", "arith*"});
  CHECK(report["disabled"] == Json::array({"pending-operands"}));
  const Json& result = report["benchmarks"][0];
  CHECK(result["comparisons"][1]["name"] == "all techniques");
  CHECK(result["comparisons"][1]["dispatches"] < result["dispatches"]);
}

TEST_CASE("a program may call System.exit, print the time, or have a misnamed file") {
  const Scratch scratch;
  const std::string copy = scratch.write("ré sumé.class", read_file(laps_class()));
  CHECK(quick_report({copy, "1", "exit"})["benchmarks"][0]["samples"].size() == 1);
  const Json varying = quick_report({laps_class(), "1", "clock"});
  CHECK(varying["benchmarks"][0]["results_checked"] == false);
  CHECK_THAT(varying["warnings"].dump(), Contains("changes from run to run"));
}

TEST_CASE("a baseline is compared by name, even with a byte order mark and CRLF") {
  const Scratch scratch;
  const std::string baseline = scratch.write(
      "old.json",
      "\xEF\xBB\xBF{\"version\": 1, \"processor\": \"abacus\",\r\n\"benchmarks\": [{\"name\": \"Laps 1\",\r\n"
      "\"bytecodes\": 10, \"samples\": [30, 10, 20]}]}\r\n");
  const Json report = quick_report({"--baseline", baseline, laps_class(), "1"});
  const Json& result = report["benchmarks"][0];
  CHECK(result["baseline"]["speed_up"].get<double>() == Approx(2 / result["ns_per_bytecode"].get<double>()));
  CHECK_THAT(report["warnings"].dump(), Contains("abacus") && Contains("the work is not the same"));
}

TEST_CASE("a user's text stays text in the JSON, the table and the chart") {
  const Scratch scratch;
  const Command program = {laps_class(), "1", "<b>&\"\x1b\xff"};
  const Json report = quick_report(program);
  CHECK(report["benchmarks"][0]["name"] == "Laps 1 <b>&\"\x1b\uFFFD");

  const std::string baseline = scratch.write("old.json", report.dump());
  const Outcome outcome = run(quick_bench() + Command{"--baseline", baseline, "--chart", scratch / "a.svg"} + program);
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.output, Contains("Laps 1 <b>&\"\\x1b") && Contains("over baseline") && Contains("== plain =="));
  CHECK((outcome.output.find("compiled is faster") != std::string::npos) == has_compiler);
  CHECK((outcome.output + outcome.errors).find('\x1b') == std::string::npos);
  CHECK_THAT(read_file(scratch / "a.svg"),
             Catch::StartsWith("<svg") && Contains(">baseline<") && Contains(">Laps 1 &lt;b&gt;&amp;\"\\x1b\uFFFD<"));
}

}  // namespace
}  // namespace vm::test
