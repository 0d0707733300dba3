// The programs in sinceNN/ must print and exit as they do on the HotSpot of the tested JDK.
#include <sstream>

#include "base/build_kind.hpp"
#include "releases/features.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

TEST_CASE("pattern switches") { check_feature({"Patterns"}); }

TEST_CASE("scoped values") { check_feature({"-Xss256k", "ScopedValues"}); }

TEST_CASE("classes, stacks and threads") {
  check_feature({"NewerReflection"});
  check_feature({"-Djdk.reflect.useNativeAccessorOnly=true", "-esa", "NewerReflection"});
}

TEST_CASE("the additions to JNI") { check_feature({"NewerJni"}); }

TEST_CASE("foreign calls, down and up") {
  // Its last upcall throws, which ends the process.
  const Command words = with_features() + Command{"ForeignCalls"};
  CHECK(check_like_hotspot(words) == 1);
  CHECK(check_like_hotspot(words, {"--no-fold", "--gc-stress=5000"}) == 1);
}

TEST_CASE("closing a shared arena") { check_feature({"ClosedArenas"}, {"-Xbatch"}); }

TEST_CASE("critical foreign calls", "[since25]") { check_feature({"CriticalCalls"}); }

TEST_CASE("structured tasks", "[since25]") { check_feature({"StructuredTasks"}); }

TEST_CASE("native access can be denied", "[since25]") {
  check_like_hotspot(with_features() + Command{"--illegal-native-access=deny", "NewerJni"});
}

TEST_CASE("the stock launcher runs the new features on this VM") {
  const Command java = stock_launcher() + Command{"-XXaltjvm=" + in_build("vm")};
  CHECK(run(java + with_features() + Command{"Patterns"}).output ==
        run(hotspot() + with_features() + Command{"Patterns"}).output);
  CHECK_THAT(run(java + Command{"--version"}).output,
             Catch::Contains("Codelet") && Catch::Contains("openjdk " + tested_release()));
}

uint64_t dispatches_of(const Command& words) {
  std::istringstream report(run(vm_run() + Command{"-Xint", "--histogram=codelets"} + with_features() + words).errors);
  uint64_t total = 0;
  for (std::string line; std::getline(report, line);) total += std::strtoull(line.c_str(), nullptr, 10);
  return total;
}

TEST_CASE("intrinsics bind to this release's methods") {
  constexpr uint64_t size = 100'000;
  const Command with_long_inputs{"LongInputs", std::to_string(size)};
  check_feature(with_long_inputs);
  if (is_product) return skip_part(no_tracer);
  const uint64_t with_short_inputs = dispatches_of({"LongInputs", "100"});
  CHECK(dispatches_of(with_long_inputs) < with_short_inputs + size / 2);
  CHECK(dispatches_of(Command{"--disable=intrinsics"} + with_long_inputs) > with_short_inputs + size);
}

TEST_CASE("what the library generates is not the program's, and costs the same in every run") {
  if (is_product) return skip(no_tracer);
  const auto report = [](const Command& options) {
    return run(vm_run() + options + with_features() + Command{"Patterns"}).errors;
  };
  CHECK_THAT(report({"--histogram=methods"}), Catch::Contains("Patterns.describe") && !Catch::Contains("0x"));
  const std::string whole = report({"--count-bytecodes", "--trace-scope=all"});
  CHECK_THAT(whole, Catch::Contains("bytecodes: "));
  CHECK(report({"--count-bytecodes", "--trace-scope=all"}) == whole);
}

}  // namespace
}  // namespace vm::test
