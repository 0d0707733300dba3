#include "trace/traced.hpp"

namespace vm::test {
namespace {

std::string profile_of(const Command& words, const std::string& name = "stacks") {
  const Scratch scratch;
  traced(Command{"--profile=" + scratch / name} + words);
  return read_file(scratch / name);
}

TEST_CASE("collapsed stacks have the exact steps of each stack") {
  CHECK(profile_of({"a.b.Tour"}) == R"(a.b.Tour.main 12
a.b.Tour.main;a.b.Tour.<init> 6
a.b.Tour.main;a.b.Tour.walk 4
a.b.Tour.main;a.b.Tour.walk;a.b.Tour.factorial 10
a.b.Tour.main;a.b.Tour.walk;a.b.Tour.factorial;a.b.Tour.factorial 6
)");
  CHECK_THAT(profile_of({"--trace-within=*.walk", "a.b.Tour"}),
             StartsWith("a.b.Tour.walk 4\na.b.Tour.walk;a.b.Tour.factorial 10\n"));
}

TEST_CASE("stacks stay right through the JDK's frames, exceptions and deep recursion") {
  const std::string stacks = profile_of({"Costs", "callback", "fail", "deep"});
  CHECK_THAT(stacks, Contains("\nCosts.main;java.lang.Iterable.forEach;Costs.leaf 3\n"));
  CHECK_THAT(stacks, Contains("\nCosts.main;Costs.fail;Costs.fail;Costs.fail 4\n") &&
                         Contains("\nCosts.main;Costs.recurse 14\n"));
  CHECK_THAT(stacks, Contains("Costs.recurse;[deeper] ") && !Contains("fail;Costs.recurse"));
}

TEST_CASE("a flame graph's boxes are as wide as their share") {
  const std::string graph = profile_of({"a.b.Tour"}, "graph.svg");
  CHECK_THAT(graph, StartsWith("<?xml") && Contains(">38 bytecodes by call stack<") && EndsWith("</svg>\n"));
  CHECK_THAT(
      graph,
      Contains(
          R"(width="52.6316%" height="18" data-start="6" data-steps="20"><title>a.b.Tour.walk: 20 bytecodes, 52.63%<)"));
  CHECK_THAT(profile_of({"--trace-scope=none", "a.b.Tour"}, "graph.svg"), Contains(">0 bytecodes") && !Contains("nan"));
}

}  // namespace
}  // namespace vm::test
