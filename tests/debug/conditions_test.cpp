// Compiled code tests conditions itself. It must stop where the debugger would, which tests them under -Xint.
#include <catch2/catch.hpp>
#include <random>

#include "base/format.hpp"
#include "debug/prompted.hpp"

namespace vm::test {
namespace {

using Words = std::vector<std::string>;

class RandomConditions {
 public:
  RandomConditions(unsigned seed, Words numbers, Words tests)
      : random_(seed), numbers_(std::move(numbers)), tests_(std::move(tests)) {}

  std::string test(int depth = 2) {
    switch (random_() % (depth == 0 ? 3 : 6)) {
      case 0: return pick(tests_);
      case 1:
      case 2: return joined(number(2), pick({"<", "<=", ">", ">=", "==", "!="}), [&] { return number(1); });
      case 3: return format("!({})", test(depth - 1));
      default: return joined(test(depth - 1), pick({"&&", "||"}), [&] { return test(depth - 1); });
    }
  }

 private:
  std::string pick(const Words& words) { return words[random_() % words.size()]; }

  template <typename Right>
  static std::string joined(const std::string& left, const std::string& between, Right right) {
    return format("({} {} {})", left, between, right());
  }

  std::string number(int depth) {
    const auto inner = [&] { return number(depth - 1); };
    switch (random_() % (depth == 0 ? 3 : 7)) {
      case 0: return pick({"0", "3", "-7", "50", "6000", "5000000000L", "1.5", "0.5f", "'a'"});
      case 1:
      case 2: return pick(numbers_);
      case 3: return joined(pick({"-", "(byte)", "(char)", "(int)", "(long)", "(float)", "~(int)"}), "", inner);
      case 4: {
        const std::string whole = pick({"(int) ", "(long) "});
        return joined(whole + inner(), pick({"& (int)", "^ (long)", "<< (int)", ">> (long)", ">>> (int)"}), inner);
      }
      case 5: return joined(inner(), pick({"/", "%"}), [&] { return pick({"3", "-5L", "(n + 1)", "2.0"}); });
      default: return joined(inner(), pick({"+", "-", "*"}), inner);
    }
  }

  std::mt19937 random_;
  Words numbers_;
  Words tests_;
};

// How often each trap is hit in one call of run(), or where it stops because its condition cannot be evaluated.
Words hits_of(const Words& traps, const std::string& tier) {
  std::string commands;
  for (int number = 3; const std::string& trap : traps) {
    commands += format("goto 1\ntbreak Sifted.java:42\ncontinue\ntbreak Sifted.java:46\n{}\n", trap);
    commands += format("ignore {} 1000000\ncontinue\nbreakpoints\ndelete\n", number);
    number += 3;
  }
  const Outcome outcome = prompted(commands, in_shop({tier, "Sifted"}));
  CHECK(outcome.errors.empty());
  CHECK(outcome.status == 0);
  Words hits = lines_of(said_to("breakpoints", outcome));
  std::erase_if(hits, [](const std::string& line) { return line.ends_with("(temporary)"); });
  for (const uint64_t step : steps_of(outcome)) hits.push_back(std::to_string(step));
  return hits;
}

void check_in_both_tiers(const Words& traps) {
  const Words expected = hits_of(traps, "-Xint");
  const Words found = hits_of(traps, "-Xbatch");
  REQUIRE(found.size() == expected.size());
  for (size_t i = 0; i < found.size(); i++) CHECK(found[i] == expected[i]);
}

}  // namespace

TEST_CASE("a condition has the same hits in compiled code") {
  const Words hits =
      hits_of({"break Sifted.work if n % 1000 == 7", R"(break Sifted.work if name == "a long name: ant")",
               "watch cells[1] if new == 5 || old == 96", "watch sum if n == 11000",
               "break Sifted.work if n > 100 && 5 / (n - 11000) > 9"},
              "-Xbatch");
  CHECK_THAT(hits.at(0), Contains("hit 12 times"));
  CHECK_THAT(hits.at(1), Contains("hit 1500 times"));
  // Eleven writes follow an arraycopy, which has left 96 there.
  CHECK_THAT(hits.at(2), Contains("hit 131 times"));
  CHECK_THAT(hits.at(3), Contains("hit 1 time,"));
  CHECK_THAT(hits.at(4), Contains("hit 1 time, ignores 1000000"));
}

TEST_CASE("hits that are ignored until the run ends are counted") {
  const Outcome outcome = prompted("break Sifted.work\nignore 1 20000\ncontinue\nbreakpoints\n", in_shop({"Sifted"}));
  CHECK_THAT(said_to("continue", outcome), !Contains("never reached"));
  CHECK_THAT(said_to("breakpoints", outcome), Contains("hit 12000 times, ignores 8000 more hits"));
}

TEST_CASE("random conditions have the same hits in each tier") {
  const unsigned seed = GENERATE(1, 2);
  const Words numbers{"n",
                      "wide",
                      "ratio",
                      "exact",
                      "small",
                      "count",
                      "this.level",
                      "letter",
                      "Sifted.total",
                      "cells[1]",
                      "cells[n & 3]",
                      "bytes[1]",
                      "cells.length",
                      "link.weight",
                      "BOTH[0].count"};
  const Words tests{"odd",
                    "flag == false",
                    "link.next == null",
                    "link.next != null && link.next.weight > 0",
                    "link == LINKS[1]",
                    R"(name == "ant")",
                    R"(name != "a long name: ant")",
                    R"("é" == name)",
                    R"(name == "")",
                    "link instanceof Heavy",
                    "NAMES[n % 8] == name"};
  Words traps;
  RandomConditions at_return(seed, numbers, tests);
  for (int i = 0; i < 12; i++) traps.push_back("break Sifted.java:37 if " + at_return.test());

  Words changes = numbers;
  changes.insert(changes.end(), numbers.size() / 2, "old");
  changes.insert(changes.end(), numbers.size() / 2, "new");
  RandomConditions at_write(~seed, changes, tests);
  for (const char* value : {"total", "BOTH[0].count", "BOTH[1].level", "BOTH[0].letter", "cells[1]", "bytes[1]"})
    traps.push_back(format("watch {} if {}", value, at_write.test()));
  traps.emplace_back("watch BOTH[0].flag if new && !old");
  traps.push_back("watch sum if " + RandomConditions(seed, {"old", "new", "sum", "n"}, {"old > new"}).test());
  check_in_both_tiers(traps);
}

}  // namespace vm::test
