// How a breakpoint's place is checked and found, and the commands that change a breakpoint.
#include "classfile/class_builder.hpp"
#include "debug/prompted.hpp"

namespace vm::test {
namespace {

TEST_CASE("a place that a known class does not have is refused, with the nearest that it has") {
  const std::vector<std::pair<std::string, std::string>> examples = {
      {"break Till.chrage", "shop.Till has no method chrage. Did you mean `Till.charge`?"},
      {"break shop.Till.Till", "Did you mean `shop.Till.<init>`?"},
      {"break Till.polish", "shop.Till inherits polish. Write `shop.Furniture.polish`."},
      {"break Receipt.isue", "Did you mean `Receipt.issue`?"},
      {"break HashMap.putt", "java.util.HashMap has no method putt. Did you mean `HashMap.put`?"},
      {"break Till.main@1", "no instruction at bci 1. The nearest are at 0 and 3."},
      {"break Label.stick@9", "no instruction at bci 9. The last is at 0."},
      {"break Till.ring", "shop.Till.ring is native"},
      {"break Lid.lift", "is abstract"},
      {"break Till.java:16", "Till.java has no code at line 16. The nearest lines with code are 14 and 18."},
      {"break Till:99", "The last line with code is 34."},
      {"break Till.java:0", "lines are numbered from 1"},
      {"catch Till", "shop.Till does not extend Throwable"},
      {"catch String", "java.lang.String does not extend Throwable"},
  };
  std::string commands;
  for (const auto& [command, cause] : examples) commands += command + '\n';
  const Outcome outcome = at_till(commands + "breakpoints\n");
  const std::vector<std::string> errors = lines_of(outcome.errors);
  REQUIRE(errors.size() == examples.size());
  for (size_t i = 0; i < errors.size(); i++) CHECK_THAT(errors[i], Contains(examples[i].second));
  CHECK(said_to("breakpoints", outcome) == "There are no breakpoints.\n");
}

TEST_CASE("a name that is found nowhere stays pending, with the nearest names") {
  const std::vector<std::pair<std::string, std::string>> examples = {
      {"break Tilll.charge", "Did you mean `Till.charge`?"},
      {"break chareg", "Did you mean `charge`?"},
      {"break Tilll.java:9", "Did you mean `Till.java:9`?"},
      {"break store.market.Till.main", "Did you mean `shop.Till.main`?"},
      {"break nothing.like.*", "it fits no method"},
      {"catch NullPointerExeption", "Did you mean `NullPointerException`?"},
  };
  std::string commands;
  for (const auto& [command, note] : examples) commands += command + '\n';
  const Outcome outcome = at_till(commands);
  CHECK(outcome.status == 0);
  for (const auto& [command, note] : examples)
    CHECK_THAT(said_to(command, outcome), Contains("It is pending: ") && Contains(note));
}

TEST_CASE("a class that is not loaded is pending until it is") {
  const Outcome outcome = at_till("b Till.Receipt.issue\nb Till.java:21\nbreakpoints\nc\ninfo breakpoints\n");
  CHECK(said_to("b Till.Receipt.issue", outcome) ==
        "Breakpoint 1: Till.Receipt.issue\n  It is pending: shop.Till$Receipt is not loaded yet.\n");
  CHECK(said_to("breakpoints", outcome) == "  1  Till.Receipt.issue  (pending)\n  2  Till.java:21  (pending)\n");
  CHECK(places_of(outcome) == "Till.java:20");
  CHECK(said_to("info breakpoints", outcome) == "  1  Till.Receipt.issue  (hit 1 time)\n  2  Till.java:21\n");
}

TEST_CASE("a line without code moves to the next of its method") {
  const Outcome outcome = at_till("b Till.java:8\nb :12\nc\ndelete 1\nc\n");
  CHECK(said_to("b Till.java:8", outcome) == "Breakpoint 1: Till.java:8\n  Line 8 has no code, so it is at line 9.\n");
  CHECK(places_of(outcome) == "Till.java:9 Till.java:13");
}

TEST_CASE("a folder chooses among files of one name, and otherwise does not matter") {
  const auto stops_in = [](const std::string& place) {
    const Outcome outcome = at_till("b " + place + "\nc\nc\n");
    std::string classes;
    for (const char* name : {"shop.Label", "shop.back.Label", "shop.Till.charge"}) {
      if (outcome.output.find(std::string(" in ") + name) != std::string::npos) classes += std::string(name) + ';';
    }
    return classes;
  };
  CHECK(stops_in("Label.java:5") == "shop.Label;shop.back.Label;");
  CHECK(stops_in("/home/me/src/shop/Label.java:5") == "shop.Label;");
  CHECK(stops_in("back/Label.java:5") == "shop.back.Label;");
  CHECK(stops_in("/My Files (old)/[1/Till.java:9") == "shop.Till.charge;");
  CHECK(stops_in(R"(C:\work\shop\back\Label.java:5)") == "shop.back.Label;");
}

TEST_CASE("a short name means the JDK only if the program has nothing of that name") {
  const Outcome outcome = prompted("b Integer.parseInt\nb <init>\nc\nc\nc\nc\nc\n", in_shop({"shop.Till", "7"}));
  CHECK_THAT(said_to("b Integer.parseInt", outcome), Contains("it is in the JDK, in java.lang.Integer."));
  CHECK_THAT(places_of(outcome), StartsWith("Till.java:4 Till.java:37 Integer.java:"));
}

TEST_CASE("a place outside the scope stops too") {
  const Outcome outcome =
      prompted("b Till.java:9\nc\np price\n", in_shop({"--trace-scope=shop.Till.main", "shop.Till"}));
  CHECK_THAT(said_to("c", outcome),
             StartsWith("Breakpoint 1.\nTick ") && Contains(" in shop.Till.charge(Till.java:9)"));
  CHECK(said_to("p price", outcome) == "1\n");
}

TEST_CASE("classes are found in a jar and in those that its manifest names, beside damaged ones") {
  const Scratch scratch;
  scratch.write("broken/shop/Receipt.class", "\xCA\xFE\xBA\xBE");
  const std::string manifest =
      scratch.write("manifest", "Main-Class: shop.Till\nClass-Path: shop.jar absent.jar manifest\n");
  REQUIRE(run({jdk_tool("jar"), "cfm", scratch / "app.jar", manifest, "-C", scratch / "broken", "shop"}).status == 0);
  REQUIRE(run({jdk_tool("jar"), "cf", scratch / "shop.jar", "-C", in_build("tests/debug"), "shop"}).status == 0);
  const Outcome outcome = prompted("b Receipt.isue\nb Receipt.issue\nc\n", {"-jar", scratch / "app.jar"});
  CHECK_THAT(outcome.errors, Contains("Did you mean `Receipt.issue`?"));
  CHECK(places_of(outcome) == "Till.java:20");
}

TEST_CASE("classes are found on the module path") {
  const Scratch scratch;
  const Command jar = {jdk_tool("jar"), "cf", scratch / "shop.jar", "-C", in_build("tests/debug"), "shop"};
  REQUIRE(run(jar).status == 0);
  const Outcome outcome = prompted("b Receipt.issue\nc\n", {"-p", scratch.path(), "-m", "shop/shop.Till"});
  CHECK_THAT(outcome.output, Contains("shop.Till$Receipt is not loaded yet"));
  CHECK(places_of(outcome) == "Till.java:20");
}

TEST_CASE("a class without line numbers says so") {
  ClassBuilder builder;
  builder.methods.push_back({"main", "([Ljava/lang/String;)V", AccessFlags::public_ | AccessFlags::static_});
  const std::vector<uint8_t> bytes = builder.bytes();
  const Scratch scratch;
  const Outcome outcome =
      prompted("b Sample.java:3\nb :3\nsource\n", {scratch.write("Sample.class", {bytes.begin(), bytes.end()})});
  CHECK_THAT(outcome.errors, Contains("line 1: Sample has no line numbers. Compile it with javac -g") &&
                                 Contains("line 2: Sample has no line numbers") &&
                                 Contains("line 3: Sample.main does not name its source lines"));
}

TEST_CASE("a program that is launched from its source has its lines, also those of classes to come") {
  const Scratch scratch;
  const std::string file = scratch.write("my files/Solo.java", R"(public class Solo {
    public static void main(String[] args) {
        new Runnable() {
            public void run() {
                System.out.println("inside");
            }
        }.run();
    }
}
)");
  const Outcome outcome = prompted("b Solo.java:5\nc\nsource 0\n", {file});
  CHECK_THAT(said_to("b Solo.java:5", outcome), Contains("It is pending: no class that is loaded has code at line 5."));
  CHECK(said_to("source 0", outcome) == file + "\n=>    5                  System.out.println(\"inside\");\n");
}

TEST_CASE("a condition, a count of hits to ignore, and being disabled each let a breakpoint pass") {
  const auto prices = [](const std::string& commands) { return said_to("p price", at_till(commands)); };
  CHECK(prices("b Till.java:9 if price == 3\nc\np price\ncondition 1 price > 4\nc\np price\n") == "3\n10\n");
  CHECK(prices("b Till.java:9 if(price > 1)\ncondition 1\nc\np price\n") == "1\n");
  CHECK(prices("b Till.java:9\nignore 1 2\nc\np price\nc\np price\n") == "3\n4\n");
  CHECK(prices("b Till.java:9\nb Till.java:13\ndisable\nenable 2\nc\np price\nenable\nc\np price\n") == "10L\n10\n");
}

TEST_CASE("the list of breakpoints shows their conditions and states") {
  const Outcome outcome = at_till(
      "tbreak Till.java:27\nb Till.java:9 if price > 1\ntb :29\ncatch Error\nc\nc\nc\nignore 2 5\ndisable 4\n"
      "watch this.total\nbreakpoints\ninfo watchpoints\n");
  CHECK(said_to("breakpoints", outcome) == R"(  2  Till.java:9 if price > 1  (hit 2 times, ignores 5 more hits)
  3  Till.java:29  (temporary)
  4  exception Error  (disabled)
  5  watch this.total
)");
  CHECK(said_to("info watchpoints", outcome) == "  5  watch this.total\n");
}

TEST_CASE("a condition that cannot be evaluated stops the run, and says why") {
  CHECK_THAT(said_to("c", at_till("b Till.java:9 if cost > 1\nc\n")),
             StartsWith("Breakpoint 1.\nIts condition could not be evaluated: ") && Contains("cost is no local"));
}

}  // namespace
}  // namespace vm::test
