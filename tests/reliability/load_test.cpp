// The cases tagged [.long] run only when they are asked for.
#include <catch2/catch.hpp>
#include <iostream>
#include <sstream>

#include "programs.hpp"
#include "support/compiler_modes.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

std::string run_load(const Command& program, int seconds = 180) {
  const Outcome outcome = run(vm_run() + reliability_classes() + program, ".", "", seconds);
  CAPTURE(program, outcome.output);
  CHECK(outcome.errors == "");
  CHECK(outcome.status == 0);
  std::cout << outcome.output;
  return outcome.output;
}

// Returns whether the control showed, in each mode, that the threads ran at the same time.
bool check_litmus(const std::string& milliseconds) {
  bool have_overlapped = true;
  std::vector<Command> modes{{"-Xint"}, {"--no-fold"}};
  if (has_compiler) {
    modes.push_back(compiling_soon(100));
  } else {
    skip_part(no_compiler);
  }
  for (const Command& mode : modes) {
    std::istringstream lines(run_load(mode + Command{"Litmus", milliseconds}));
    int tests = 0;
    std::string line;
    for (; std::getline(lines, line) && !line.starts_with("control"); tests++) {
      CHECK_THAT(line, Catch::Contains(": 0 of "));
    }
    CHECK(tests == 10);
    have_overlapped &= line.find(": 0 of ") == std::string::npos;
  }
  return have_overlapped;
}

void check_unloading(const std::string& mode, int count) {
  struct Sample {
    int64_t unloaded, allocated, resident;
  };
  std::istringstream lines(run_load({mode, "-Xmx64m", "Unloading", std::to_string(count)}));
  std::vector<Sample> samples;
  for (Sample each{}; lines >> each.unloaded >> each.allocated >> each.resident;) samples.push_back(each);
  REQUIRE(samples.size() == 5);
  const int64_t classes = samples[4].unloaded - samples[1].unloaded;
  CHECK(samples[4].unloaded >= count);
  // The smallest leak, one name for each class, would be 32.
  CHECK((samples[4].allocated - samples[1].allocated) / classes < 8);
  CHECK((samples[4].resident - samples[1].resident) / classes < 256);
}

void check_mixed_load(int seconds) {
  CHECK_THAT(run_load({"-Xmx64m", "--gc-stress=20000", "MixedLoad", std::to_string(seconds)}, seconds + 180),
             Catch::Matches("[0-9]+ actions checked, [1-9][0-9]* collections\n"));
}

TEST_CASE("2,000 threads keep their objects through collections") {
  CHECK(run_load({"ManyThreads", "2000"}) == "2000 threads intact\n");
}

TEST_CASE("50,000 classes come and go, and leave no native memory behind") { check_unloading("-Xint", 50000); }

// -Xcomp also keeps the compiler from being in the middle of a method when memory is measured.
TEST_CASE("so do classes whose methods were compiled") {
  if (!has_compiler) return skip(no_compiler);
  check_unloading("-Xcomp", 15000);
}

TEST_CASE("volatile and final fields, locks and copies show nothing that the memory model forbids") {
  check_litmus("40");
}

TEST_CASE("the same for a second each, on two idle cores", "[.long]") { CHECK(check_litmus("1000")); }

TEST_CASE("a mixed load keeps the heap sound") { check_mixed_load(2); }

TEST_CASE("the same for ten minutes", "[.long]") { check_mixed_load(600); }

TEST_CASE("a live heap of 4 GB survives compaction", "[.long]") {
  CHECK(run_load({"-Xmx6g", "BigHeap", "4352"}) == "4352 MB intact\n");
}

}  // namespace
}  // namespace vm::test
