// From a wrong value to its cause: watches in both directions, and origins.
#include <catch2/catch.hpp>
#include <regex>

#include "debug/prompted.hpp"

namespace vm::test {
namespace {

// Each match's groups, with spaces between them, one a line.
std::string matches_in(const std::string& text, const std::string& pattern) {
  const std::regex wanted(pattern);
  std::string found;
  for (auto match = std::sregex_iterator(text.begin(), text.end(), wanted); match != std::sregex_iterator(); ++match) {
    for (size_t group = 1; group < match->size(); group++)
      found += match->str(group) + (group + 1 < match->size() ? ' ' : '\n');
  }
  return found;
}

// The old value, the new one, and the writer's method.
std::string writes_in(const std::string& answers) {
  return matches_in(answers, R"(old = (.*)\n  new = (.*)\n.* in \S*?([\w$]+\.[\w<>]+)\()");
}

Outcome after_writes(const std::string& commands, const Command& options = {}) {
  const Scratch scratch;
  return prompted("tbreak Writes.java:38\ncontinue\n" + commands,
                  in_shop(options + Command{"Writes", scratch.write("input", "abcd")}));
}

std::string repeated(const std::string& line, int times) {
  return times == 0 ? "" : line + '\n' + repeated(line, times - 1);
}

// What the last link of that value's origin does, and where.
std::string root_of(const std::string& value, const Outcome& outcome) {
  INFO(said_to("origin " + value, outcome) << outcome.errors);
  const std::vector<std::string> links =
      lines_of(matches_in(said_to("origin " + value, outcome), R"(\n  \w+ \d+.*? in \S+\((\S+)\): (.*))"));
  REQUIRE(!links.empty());
  return std::regex_replace(links.back(), std::regex(R"(#\d+)"), "");
}

}  // namespace

TEST_CASE("a lost update between two threads is found by watch and reverse-continue") {
  const Outcome outcome = prompted(
      "break LostUpdate.java:19\ncontinue\nprint balance\nwatch balance if new <= old\nreverse-continue\nprint "
      "seen\norigin seen\n",
      in_shop({"LostUpdate"}));
  INFO(outcome.output << outcome.errors);
  CHECK(std::stoi(said_to("print balance", outcome)) < 400000);
  const std::string stop = said_to("reverse-continue", outcome);
  std::smatch write;
  REQUIRE(std::regex_search(
      stop, write,
      std::regex(
          R"re(old = (\d+)\n  new = (\d+)\nStep (\d+), thread "(first|second)", in LostUpdate.deposit\(LostUpdate.java:8\)\n=> +\d+  putstatic)re")));
  CHECK(std::stoi(write[2]) == std::stoi(said_to("print seen", outcome)) + 1);
  // The other thread's deposits, of 11 steps each, lie between the read and the write.
  const uint64_t read = std::stoull(
      matches_in(said_to("origin seen", outcome), R"(step (\d+).*read from the static LostUpdate.balance)"));
  CHECK((std::stoull(write[3]) - read) / 11 >= std::stoull(write[1]) - std::stoull(write[2]));
  CHECK(std::stoi(write[1]) >= std::stoi(write[2]));
}

TEST_CASE("origin traces a null through a queue, a field and a map") {
  const Outcome outcome = prompted("continue\nbacktrace\norigin\nframe 0\n", in_shop({"Orders"}));
  INFO(outcome.output << outcome.errors);
  CHECK(outcome.status == 1);
  CHECK_THAT(said_to("continue", outcome),
             StartsWith("Uncaught java.lang.NullPointerException") && Contains("in Orders.main(Orders.java:20)"));
  const std::string chain = said_to("origin", outcome);
  CHECK_THAT(chain, StartsWith("The receiver of `invokevirtual"));
  CHECK(matches_in(chain,
                   R"(in \S*?([\w$]+\.[\w<>]+)\(.*\): (read from the field \w+|stored in the field \w+|a constant))") ==
        "Orders$Order.customer read from the field customer\nOrders$Order.<init> stored in the field customer\n"
        "HashMap.get read from the field value\nHashMap$Node.<init> stored in the field value\nOrders.nameOf a "
        "constant\n");
  CHECK_THAT(chain, Contains("in Orders.main(Orders.java:18): passed to Orders$Order.<init> as customer"));
  CHECK_THAT(said_to("frame 0", outcome), Contains("Orders.java:20"));

  const std::string step = matches_in(chain, R"(`goto (\d+)`)");
  const Outcome there = prompted(
      "goto " + step + "print id\nbreak Orders.java:20\ncontinue\norigin queue[7].customer\n", in_shop({"Orders"}));
  CHECK(said_to("print id", there) == "7\n");
  CHECK(root_of("queue[7].customer", there) == "Orders.java:11 a constant");

  const Outcome polled = prompted("continue\nreverse-step 4\norigin this\n", in_shop({"Orders"}));
  CHECK_THAT(said_to("origin this", polled), Contains("stored in element 7 of") && Contains("ArrayDeque.addLast"));
  CHECK(root_of("this", polled) == "Orders.java:18 allocated");
}

TEST_CASE("origin traces a null that is itself an element of a queue, and a value of a map") {
  const Outcome outcome = prompted("continue\norigin\n", in_shop({"Queued"}));
  INFO(outcome.output << outcome.errors);
  CHECK(matches_in(said_to("origin", outcome), R"(((?:read from|stored in) the field \w+|a constant))") ==
        "read from the field item\nstored in the field item\nread from the field value\nstored in the field value\n"
        "a constant\n");
  CHECK_THAT(said_to("origin", outcome), Contains("(Queued.java:11): a constant"));
}

TEST_CASE("a watch sees every kind of write, in both directions") {
  const std::string tier = GENERATE(as<std::string>(), "-Xmixed", "-Xint", "-Xcomp");
  const Outcome outcome =
      after_writes("watch numbers[1]\n" + repeated("reverse-continue", 6) + repeated("c", 5), {tier});
  INFO(outcome.output << outcome.errors);
  std::vector<std::string> writes{"0 2 Writes.main", "2 2 Writes.main", "2 7 Arrays.fill", "7 42 Writes.main",
                                  "42 9 Writes.main"};
  CHECK(lines_of(writes_in(said_to("c", outcome))) == writes);
  std::ranges::reverse(writes);
  CHECK(lines_of(writes_in(said_to("reverse-continue", outcome))) == writes);
  CHECK_THAT(said_to("reverse-continue", outcome),
             Contains("the object is allocated here") && EndsWith("newarray int\n"));
}

TEST_CASE("a watch sees writes through Unsafe, reflection, method handles and native code") {
  const auto written = [](const std::string& value, int count) {
    const Outcome outcome =
        after_writes("watch " + value + '\n' + repeated("reverse-continue", count) + "goto 1\n" + repeated("c", count));
    INFO(outcome.output << outcome.errors);
    std::vector<std::string> backward =
        lines_of(matches_in(said_to("reverse-continue", outcome), "old = (.*)\n  new = (.*)"));
    std::ranges::reverse(backward);
    CHECK(lines_of(matches_in(said_to("c", outcome), "old = (.*)\n  new = (.*)")) == backward);
    return backward;
  };
  using Writes = std::vector<std::string>;
  CHECK(written("holder.field", 3) == Writes{"0 3", "3 4", "4 5"});
  CHECK(written("counter.value", 1) == Writes{"0 30"});
  CHECK(written("bytes[2]", 1) == Writes{"0 99"});
}

TEST_CASE("a write that first has to initialise its class is put down to its own bytecode") {
  const Outcome outcome = after_writes(
      "watch Late.value\nreverse-continue\ngoto 1\nc\nc\ntbreak Writes.java:38\ncontinue\norigin Late.value\n");
  INFO(outcome.output << outcome.errors);
  CHECK(writes_in(said_to("reverse-continue", outcome)) == "5L 6L Writes.main\n");
  CHECK(writes_in(said_to("c", outcome)) == "0L 5L Writes$Late.<clinit>\n5L 6L Writes.main\n");
  CHECK(root_of("Late.value", outcome) == "Writes.java:34 a constant");
}

TEST_CASE("a watch of a local lasts as long as its frame") {
  const Outcome outcome = after_writes("tbreak Writes.java:43\nreverse-continue\nwatch n\nrc\nrc\nc\nc\nbreakpoints\n");
  INFO(outcome.output << outcome.errors);
  CHECK(writes_in(said_to("rc", outcome)) == "6L 12L Writes.twice\n");
  CHECK_THAT(said_to("rc", outcome), Contains("the frame begins here") && EndsWith("0  lload_0\n"));
  CHECK(writes_in(said_to("c", outcome)) == "6L 12L Writes.twice\n");
  CHECK_THAT(said_to("c", outcome), Contains("Its frame has ended") && Contains("Writes.java:35"));
  CHECK(said_to("breakpoints", outcome) == "There are no breakpoints.\n");
}

TEST_CASE("origin follows copies to the bytecode that made the value") {
  const Outcome outcome = after_writes(
      "origin sum\norigin unboxed\norigin copy[1]\norigin holder\norigin holder.ratio\norigin holder.field\norigin sum "
      "+ 1\norigin\nwatch stack[0]\nwatch 1 + 1\n");
  CHECK(root_of("sum", outcome) == "Writes.java:42 computed from 6L and 2L");
  CHECK(root_of("unboxed", outcome) == "Writes.java:36 computed from 41 and 1");
  CHECK(root_of("copy[1]", outcome) == "Writes.java:23 a constant");
  CHECK_THAT(said_to("origin copy[1]", outcome),
             Contains("cloned from element 1") && Contains("from element 2") && Contains("bipush 42"));
  CHECK(root_of("holder", outcome) == "Writes.java:17 allocated");
  CHECK_THAT(root_of("holder.ratio", outcome), StartsWith("Writes.java:17 the object is allocated"));
  CHECK(root_of("holder.field", outcome) == "Writes.java:30 a constant");
  CHECK_THAT(outcome.errors, Contains("sum + 1 is not kept anywhere") &&
                                 Contains("no exception is being thrown here") && Contains("1 + 1 is not a field"));
}

TEST_CASE("plain origin explains the operand for which an exception was thrown") {
  const auto [fault, subject, root] = GENERATE(table<std::string, std::string, std::string>({
      {"divide", "The divisor of `idiv` is 0", "Blames.java:7 computed from 6 and 6"},
      {"index", "The index of `iaload` is 5", "Blames.java:8 a constant"},
      {"cast", "The object of `checkcast", "Blames.java:9 allocated"},
      {"require", "The operand of `ifnonnull", "Blames.java:10 a constant"},
      {"finally", "The array of `arraylength` is null",
       "Blames.java:5 its class is loaded, and no bytecode writes unset after that"},
  }));
  const Outcome outcome = prompted("continue\norigin\n", in_shop({"Blames", fault}));
  INFO(outcome.output << outcome.errors);
  CHECK_THAT(said_to("origin", outcome), StartsWith(subject));
  const std::string last =
      lines_of(matches_in(said_to("origin", outcome), R"(\n  \w+ \d+.*? in \S+\((.+?)\): (.*))")).back();
  CHECK_THAT(last, EndsWith(fault == "finally" ? root.substr(root.find(' ')) : root));
}

}  // namespace vm::test
