// Generated Java source, as javac compiles it, must give the results of HotSpot's interpreter when this VM compiles or
// tunes it.

#include <catch2/catch.hpp>

#include "settings.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

// After 100 calls a path that was never taken becomes a check, and those are what leave loops. After 2 the code has
// every path, and is entered in its loops.
std::vector<Command> source_modes() {
  if (std::getenv("VM_TEST_MODES") != nullptr) return compared_modes();
  if (!has_compiler) return {{"-Xint"}};
  return {compiling_soon(100),      compiling_soon(2), compiling_soon(70) + Command{"--deopt-stress=211"},
          compiling_with_clock(30), tuning_soon(2),    tuning_soon(6)};
}

void compare_sources(int first, int count) {
  constexpr int seconds = 1200;
  const Scratch folder;
  const Command batch{folder.path(), std::to_string(first), std::to_string(count)};
  const Outcome generated = run(quick_hotspot() + Command{"SourceGenerator"} + batch, ".", "", seconds);
  CAPTURE(generated.errors);
  REQUIRE(generated.status == 0);

  const Command program = Command{"-Xmx128m"} + generator_classes() + Command{"SourceRunner"} + batch;
  const Outcome expected = run(hotspot() + Command{"-Xint"} + program, ".", "", seconds);
  CAPTURE(expected.errors);
  REQUIRE(expected.status == 0);
  REQUIRE(std::ranges::count(expected.output, ':') == count);

  for (const Command& mode : source_modes()) {
    const Outcome ours = run(vm_run() + mode + program, ".", "", seconds);
    CAPTURE(mode, ours.errors);
    INFO((ours.output == expected.output
              ? ""
              : read_file(folder / ("Seed" + first_bad_seed(ours.output, expected.output) + ".java"))));
    REQUIRE(difference(ours.output, expected.output) == "");
    CHECK(ours.status == 0);
  }
}

TEST_CASE("random source agrees with HotSpot's interpreter") {
  constexpr int largest_batch = 1000;
  const int first = number_setting("VM_TEST_FIRST_SEED", 0);
  const int count = number_setting("VM_TEST_SOURCE_SEEDS", is_emulated() ? 20 : 300);
  for (int done = 0; done < count; done += largest_batch)
    compare_sources(first + done, std::min(largest_batch, count - done));
  if (!has_compiler) skip_part(no_compiler);
}

}  // namespace
}  // namespace vm::test
