#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "base/memory/memory_order.hpp"
#include "bench/benched.hpp"

namespace vm::test {
namespace {

using Json = nlohmann::json;

Json report_of(const Command& options, const Command& arguments) {
  const Scratch scratch;
  const Command report = {"--report=" + scratch / "report.json", laps_class()};
  const Outcome outcome = run(vm_run() + options + report + arguments);
  CAPTURE(outcome.errors);
  REQUIRE(outcome.status == 0);
  return Json::parse(read_file(scratch / "report.json"));
}

int64_t total_of(const Json& report, const char* histogram) {
  int64_t total = 0;
  for (const Json& row : report.at("histograms").at(histogram)) total += row.at("count").get<int64_t>();
  return total;
}

const Command both = {"--histogram=codelets", "--histogram=codelet-pairs"};

TEST_CASE("both histograms have one total, which is the same in every run") {
  const Json report = report_of(both, {"10000"});
  CHECK(total_of(report, "codelets") > 10000);
  CHECK(total_of(report, "codelet-pairs") == total_of(report, "codelets"));
  CHECK(report_of(both, {"10000"}) == report);
  CHECK(report["scope"] == "none");
}

TEST_CASE("a plain stream dispatches once for each bytecode, and a folded one less") {
  const auto growth = [](const Command& options) {
    return total_of(report_of(options, {"30000"}), "codelets") - total_of(report_of(options, {"10000"}), "codelets");
  };
  CHECK(growth(both + Command{"--no-fold"}) == 20000 * bytecodes_in_a_lap);
  CHECK(growth(both) < 20000 * bytecodes_in_a_lap);
  // A stream that counts steps is still folded. A lap is three instructions, and a charge for each of its two runs.
  CHECK(growth(both + Command{"--count-bytecodes", "--disable=charged-entries"}) == int64_t{20000} * (3 + 2));
  CHECK(growth(both + Command{"--count-bytecodes"}) == int64_t{20000} * (is_weakly_ordered ? 3 + 2 : 3));
}

// How the threads meet at their joins varies by a few dispatches. Lost counts would be thousands.
TEST_CASE("threads that run at once lose no count") {
  const auto total = [](const char* laps) {
    return total_of(report_of({"--histogram=codelets", "--no-fold"}, {laps, "threads"}), "codelets");
  };
  CHECK(std::abs(total("2000000") - total("1000000") - 5 * 1000000 * bytecodes_in_a_lap) < 1000);
}

}  // namespace
}  // namespace vm::test
