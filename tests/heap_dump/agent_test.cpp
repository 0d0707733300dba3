#include <catch2/catch.hpp>
#include <regex>

#include "support/compiler_modes.hpp"
#include "support/process.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

void check_agent(const Command& options) {
  static const Command program = {"-cp", in_build("tests/heap_dump"), "HeapAgent",
                                  in_build("tests/heap_dump/libheap_agent.so")};
  static const Outcome expected = run(hotspot() + program);
  REQUIRE_THAT(expected.output, Catch::Contains("referrers: true\ninstances: true\n") &&
                                    Catch::Contains("wrong tags: 0,") && Catch::EndsWith("freed by the end: 5000\n"));
  const Outcome outcome = run(vm_run() + options + program);
  INFO(outcome.errors);
  CHECK(outcome.status == 0);
  // The specification has JVMTI_ERROR_ILLEGAL_ARGUMENT for a tag of zero, and for an unknown filter.
  const std::string specified =
      std::regex_replace(expected.output, std::regex("(unchecked by HotSpot:).*"), "$1 103 103 ");
  CHECK(difference(outcome.output, specified) == "");
}

TEST_CASE("JVMTI's heap functions tell what HotSpot's do", "[each_release]") {
  if (is_emulated()) return skip("the agent is not for this machine's HotSpot");
  check_agent({"-Xint"});
  check_agent({"--gc-stress=997"});
  if (!has_compiler) return skip_part(no_compiler);
  check_agent(compiling_at_once());
}

}  // namespace
}  // namespace vm::test
