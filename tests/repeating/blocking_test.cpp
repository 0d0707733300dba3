#include "repeating/seeded.hpp"

namespace vm::test {
namespace {

TEST_CASE("a thread that blocks in the library's natives holds nobody up", "[each_release]") {
  const char* clock = GENERATE("--clock=real", "--clock=steps");
  const char* mode = GENERATE("socket", "pipe", "process", "timer");
  INFO(clock << ' ' << mode);
  CHECK(output_of({clock, "Blocking", mode}) == "100\n");
}

TEST_CASE("nor does one that waits in the program's own natives") {
  const char* mode = GENERATE("sleeps", "spins", "critical", "attaches");
  INFO(mode);
  CHECK(output_of({"Natives", mode}) == "done\n");
}

}  // namespace
}  // namespace vm::test
