#include "repeating/seeded.hpp"

namespace vm::test {
namespace {

TEST_CASE("the step clock starts at a fixed date, and skips ahead when every thread waits", "[each_release]") {
  CHECK(output_of({"--clock=steps", "Timed", "waits"}) == R"(2025-01-01T00
2025-01-01T01
2025-01-01T02
2025-01-01T03
2025-01-02T03
27
)");
}

TEST_CASE("timers and the beans' times repeat with the step clock", "[each_release]") {
  const std::string first = output_of({"--clock=steps", "Timed", "timers"});
  CHECK(output_of({"--clock=steps", "Timed", "timers"}) == first);
  CHECK(output_of({"--clock=steps", "-Xint", "Timed", "timers"}) == first);
}

TEST_CASE("a socket's timeout moves the step clock on", "[each_release]") {
  CHECK(output_of({"--clock=steps", "Timed", "socket"}) == "5\n");
}

TEST_CASE("the step clock does not skip past input that is on its way") {
  CHECK(output_of({"--clock=steps", "Timed", "process"}) == "true\n");
}

}  // namespace
}  // namespace vm::test
