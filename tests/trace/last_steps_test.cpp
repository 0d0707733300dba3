// The trail and the snapshots of --trace-last, against the same steps printed one at a time.
#include <map>
#include <regex>

#include "trace/traced.hpp"

namespace vm::test {
namespace {

std::string trace_in_file(const Command& words) {
  const Scratch scratch;
  REQUIRE(traced(Command{"--trace-output=" + scratch / "trace"} + words).status == 0);
  return read_file(scratch / "trace");
}

// Numbers the objects of a text trace in the order in which they appear.
std::string with_ids_from_one(std::string trace) {
  const std::regex id("#[0-9]+");
  std::map<std::string, size_t> numbers;
  std::string result;
  for (std::smatch match; std::regex_search(trace, match, id); trace = match.suffix()) {
    const size_t number = numbers.try_emplace(match.str(), numbers.size() + 1).first->second;
    result += match.prefix().str() + '#' + std::to_string(number);
  }
  return result + trace;
}

TEST_CASE("the last steps are those of a trace that starts there") {
  const Command how = GENERATE(Command{}, Command{"--trace-lines", "--trace-format=jsonl"}, Command{"--trace-values"},
                               Command{"--trace-values", "--trace-format=jsonl"}, Command{"--schedule=os"});
  const uint64_t total = count_of({"Changes"});
  for (const uint64_t kept : {1, 70, 3001}) {
    CAPTURE(how, kept);
    CHECK(trace_in_file(how + Command{"-Xbatch", "--trace-last=" + std::to_string(kept), "Changes"}) ==
          trace_in_file(how + Command{"--trace-at=" + std::to_string(total - kept + 1), "Changes"}));
  }
}

TEST_CASE("the last steps keep their values across collections") {
  const Command stress = GENERATE(Command{}, Command{"--gc-stress=1000"});
  const std::string first = std::to_string(count_of({"Changes", "collect"}) - 249);
  const Command program = stress + Command{"--trace-values", "Changes", "collect"};
  const std::string last = trace_in_file(Command{"--trace-last=250"} + program);
  CHECK_THAT(last, Contains("java/lang/System.gc") && Contains("caught at bci"));
  CHECK(with_ids_from_one(last) == with_ids_from_one(trace_in_file(Command{"--trace-at=" + first} + program)));
}

TEST_CASE("the last steps are chosen by range and by filter") {
  const auto last_of = [](const Command& words, size_t kept) {
    const std::vector<uint64_t> all = step_numbers(trace_in_file(words + Command{"Changes"}));
    REQUIRE(all.size() > kept);
    return std::vector(all.end() - static_cast<ptrdiff_t>(kept), all.end());
  };
  const Command choice = GENERATE(Command{"--trace-at=300000", "--trace-until=300041"},
                                  Command{"--trace-at=500000", "--trace-filter=*.warmUp"},
                                  Command{"--trace-at=400000", "--trace-until=400333", "--trace-exclude=*.warmUp"});
  CHECK(step_numbers(trace_in_file(choice + Command{"-Xbatch", "--trace-last=40", "Changes"})) == last_of(choice, 40));
  CHECK(step_numbers(trace_in_file({"--trace-at=1000", "--trace-until=1002", "--trace-last=40", "Changes"})) ==
        numbers_from(1000, 1002));
}

TEST_CASE("a filter that matches only long before the last steps is not reported") {
  const Outcome outcome = traced({"--trace-last=1", "--trace-filter=*.warmUp", "--trace-filter=*.main", "Changes"});
  CHECK(step_numbers(outcome.output).size() == 1);
  CHECK(outcome.errors.empty());
}

TEST_CASE("the last steps outlive their class") {
  const Command how = GENERATE(Command{}, Command{"--trace-values"});
  const Command program = {"--trace-last=2", "--trace-filter=*Plugin.apply*", "Lifetimes", "unloading", "references"};
  CHECK_THAT(trace_in_file(how + program), Contains("Lifetimes$Plugin.applyAsInt(jint)\n") && Contains("  ireturn"));
}

TEST_CASE("a whole trace from the trail is the one from single steps") {
  const Command program = GENERATE(Command{"-Xbatch", "Changes"}, Command{"Threads"});
  const bool are_equal = trace_in_file(Command{"--trace-bytecodes"} + program) ==
                         trace_in_file(Command{"--trace-until=1000000000"} + program);
  CHECK(are_equal);
}

}  // namespace
}  // namespace vm::test
