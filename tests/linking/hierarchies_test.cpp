// Random hierarchies must load, link and dispatch as on HotSpot. java/Hierarchies.java makes them and their calls.

#include <algorithm>
#include <catch2/catch.hpp>
#include <cstring>
#include <iostream>
#include <utility>

#include "generated/settings.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

// The types of the seed in whose output the two first differ.
std::string first_bad_hierarchy(const std::string& ours, const std::string& expected) {
  const size_t agreed = std::mismatch(ours.begin(), ours.end(), expected.begin(), expected.end()).first - ours.begin();
  const size_t start = expected.rfind("Seed ", agreed);
  return start == std::string::npos ? "" : expected.substr(start, expected.find("\nload ", start) - start);
}

Outcome run_seeds(const Command& java, int first, int count) {
  constexpr int seconds = 900;
  const Command program{"-cp", in_build("tests/linking:") + asm_jar, "Hierarchies", std::to_string(first),
                        std::to_string(count)};
  return run(java + program, Scratch().path(), "", seconds);
}

// Returns how many seeds it has dealt with. HotSpot crashes on a rare hierarchy, which ends the batch and is left out.
int compare_batch(const Command& mode, int first, int count, size_t& calls) {
  Outcome expected = run_seeds(hotspot() + Command{"-XX:TieredStopAtLevel=1"}, first, count);
  const bool has_crashed = expected.output.find("# A fatal error") != std::string::npos;
  CAPTURE(expected.errors);
  REQUIRE((expected.status == 0 || has_crashed));
  if (has_crashed) {
    const size_t last = expected.output.rfind("Seed ");
    count = std::stoi(expected.output.substr(last + std::strlen("Seed "))) - first;
    expected.output.resize(last);
    std::cout << "Seed " << first + count << " is left out: HotSpot crashes\n";
  }
  const Outcome ours = run_seeds(vm_run() + mode, first, count);
  CAPTURE(mode, ours.errors);
  INFO(first_bad_hierarchy(ours.output, expected.output));
  REQUIRE(difference(ours.output, expected.output) == "");
  CHECK(ours.status == 0);
  calls += std::count(expected.output.begin(), expected.output.end(), '>');
  return count + (has_crashed ? 1 : 0);
}

void compare_hierarchies(int count, const Command& mode) {
  constexpr int largest_batch = 2000;
  const int first = number_setting("VM_TEST_FIRST_SEED", 0);
  size_t calls = 0;
  for (int done = 0; done < count;)
    done += compare_batch(mode, first + done, std::min(largest_batch, count - done), calls);
  std::cout << count << " hierarchies, " << calls << " calls with a receiver\n";
  CHECK(std::cmp_greater(calls, count));
}

TEST_CASE("random hierarchies agree with HotSpot") {
  compare_hierarchies(number_setting("VM_TEST_HIERARCHIES", 400), {"-Xint"});
}

TEST_CASE("random hierarchies agree with HotSpot when their calls are compiled") {
  if (!has_compiler) return skip(no_compiler);
  compare_hierarchies(number_setting("VM_TEST_HIERARCHIES", 40), compiling_at_once());
}

}  // namespace
}  // namespace vm::test
