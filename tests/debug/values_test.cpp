// What `print`, `threads` and `locks` show.
#include <algorithm>
#include <cmath>
#include <random>

#include "trace/traced.hpp"

namespace vm::test {
namespace {

using Texts = std::vector<std::string>;
// An expression, and what it prints or how it fails.
using Examples = std::vector<std::pair<std::string, std::string>>;

Outcome debug_values(const std::string& commands, const Command& words,
                     const std::string& classes = in_build("tests/debug")) {
  const Scratch scratch;
  const Command debugger = {in_build("tools/vm"), "debug", "--commands=" + scratch.write("commands", commands)};
  return run(debugger + Command{"-cp", classes} + words);
}

// What each command that starts so has printed, without the last newline.
Texts answers_to(const std::string& command, const Outcome& outcome) {
  Texts answers;
  bool is_wanted = false;
  for (const std::string& line : lines_of(outcome.output)) {
    if (line.starts_with("(vm) ")) {
      is_wanted = line.starts_with("(vm) " + command);
      if (is_wanted) answers.emplace_back();
    } else if (is_wanted) {
      answers.back() += (answers.back().empty() ? "" : "\n") + line;
    }
  }
  return answers;
}

// An id depends on what was shown before.
std::string without_ids(std::string text) {
  for (size_t at = text.find('#'); at != std::string::npos; at = text.find('#', at + 1))
    text.erase(at + 1, text.find_first_not_of("0123456789", at + 1) - at - 1);
  return text;
}

std::string print_commands(const Examples& examples) {
  std::string commands;
  for (const auto& [expression, expected] : examples) commands += "print " + expression + '\n';
  return commands;
}

void check_printed(const Outcome& outcome, const Examples& examples) {
  CHECK(outcome.errors == "");
  const Texts answers = answers_to("print ", outcome);
  REQUIRE(answers.size() == examples.size());
  for (size_t i = 0; i < examples.size(); i++) {
    INFO(examples[i].first);
    CHECK(without_ids(answers[i]) == examples[i].second);
  }
}

void check_prints(const std::string& start, const std::string& program, const Examples& examples) {
  check_printed(debug_values(start + print_commands(examples), {program}), examples);
}

const std::string to_look = "break look\ncontinue\n";
const std::string to_visit = to_look + "frame 2\n";

TEST_CASE("names mean what they mean in the source") {
  check_prints(to_visit, "shown.Names",
               {{"passed", "11"},
                {"depth", "2"},
                {"this.depth", "2"},
                {"size", "3"},
                {"title", "\"names\""},
                {"inherited", "5"},
                {"MOST", "99"},
                {"Limits.UNIT", "\"m\""},
                {"Counter.total", "7"},
                {"Names.Counter.total", "7"},
                {"shown.Names$Counter.total", "7"},
                {"Names.inherited", "5"},
                {"Integer.MAX_VALUE", "2147483647"},
                {"Counter.class", "java.lang.Class#{shown.Names$Counter}\n  total = 7"},
                {"`passed`", "11"}});
  check_prints(to_look + "up\n", "shown.Names",
               {{"passed", "11"}, {"depth", "2"}, {"size", "3"}, {"title", "\"names\""}});
}

TEST_CASE("a whole number is a slot only where a literal would be of no use") {
  check_prints(to_visit, "shown.Names",
               {{"1", "11"},
                {"(1)", "1"},
                {"1 + 1", "2"},
                {"local[1] + 1", "12"},
                {"0.depth", "2"},
                {"5[1][0]", "3"},
                {"1.5", "1.5"}});
}

TEST_CASE("literals are Java's") {
  check_prints("", "shown.Names",
               {{"0xFFFF_FFFF", "-1"},
                {"0b101 + 017", "20"},
                {"-2147483648", "-2147483648"},
                {"-9223372036854775808L / -1", "-9223372036854775808L"},
                {"0xE+1", "15"},
                {"1e-2", "0.01"},
                {".5f", "0.5f"},
                {"0x1.8p1", "3.0"},
                {R"('\n')", R"('\n')"},
                {R"("a\"\101\u00e9")", R"("a\"Aé")"},
                {"null", "null"}});
}

TEST_CASE("collections are indexed, and strings compared, by content") {
  check_prints(to_visit, "shown.Names",
               {{"words[depth - 1]", "\"b\""},
                {"grid[grid.length - 1][0]", "3"},
                {"map[\"one\"]", "1"},
                {"map[5]", "50"},
                {"map[5L]", "51"},
                {"map[-9]", "90"},
                {"map[null]", "0"},
                {"map[Color.RED] + map[\"RED\"]", "4"},
                {"map[\"two\"] == null && map[\"two\"] != 2", "true"},
                {"map.size + words.length + word.length", "12"},
                {"word == \"wé世\" && word != \"w\" && none != \"\"", "true"},
                {"color == \"GREEN\" && color != Color.RED", "true"},
                {"boxed * 2 + big", "1099511629776L"},
                {"boxed == 1000", "true"},
                {"none != null && none.absent", "false"},
                {"words instanceof java.util.List && grid instanceof Object[] && grid[0] instanceof int[]", "true"},
                {"none instanceof Object || words instanceof Map", "false"}});
}

TEST_CASE("without javac -g, an int in a slot may be a boolean") {
  const Scratch classes;
  const std::string source =
      "class Bare { static void look(boolean b) {} public static void main(String[] a) { look(true); } }";
  REQUIRE(run({jdk_tool("javac"), classes.write("Bare.java", source)}).errors == "");
  const Examples examples = {
      {"0", "1"}, {"!local[0]", "false"}, {"local[0] == true", "true"}, {"local[0] ^ true", "false"}};
  check_printed(debug_values(to_look + print_commands(examples), {"Bare"}, classes.path()), examples);
}

TEST_CASE("a bad expression is refused with its cause") {
  std::string long_sum = "1";
  for (int i = 0; i < 20'000; i++) long_sum += "+1";
  const Examples examples = {
      {"absent", "absent is no local or field here."},
      {"Absent.total", "nor does it begin the name of a class that is loaded"},
      {"Counter.absent", "Counter.absent is no static field of shown.Names$Counter"},
      {"this.absent", "this.absent is no field of shown.Names$Inner"},
      {"40", "40 is no local or field"},
      {"#x", "#x is not the id of an object"},
      {"none.next", "none is null, which has no parts"},
      {"passed[0]", "passed is 11, which has no parts"},
      {"this[0]", "this is not an array"},
      {"grid[-1]", "grid has 2 elements, and none at -1"},
      {"words[3]", "words has 3 elements, and none at 3"},
      {"stack[0]", "stack has 0 elements"},
      {"grid[", "grid needs a number in brackets"},
      {"grid[1.5]", "grid needs a number in brackets"},
      {"grid[0]x", "grid[0] must be followed by .field or [index]"},
      {"map[\"two\"]", "map has no key \"two\""},
      {"words.size()", "runs no Java code"},
      {"passed = 1", "To compare, write =="},
      {"passed++", "++ would change the run"},
      {"passed +", "passed + must be followed by a value"},
      {"(passed", "must be followed by )"},
      {"passed big", "from `big` on"},
      {"passed % 0", "passed % 0 divides by zero"},
      {"!passed", "passed is of type int, not true or false"},
      {"word + 1", "word is of class java.lang.String, not a number"},
      {"1.5 << 1", "1.5 is of type double, not a whole number"},
      {"passed == null", "null is null, not a number"},
      {"(2147483648)", "too large for an int"},
      {"12ab", "12ab is not a number"},
      {"\"open\\", "lacks its closing quote"},
      {R"("\q")", "one of Java's escapes"},
      {"'ab'", "is not one character"},
      {"exception", "none is being thrown"},
      {"old", "only in the condition of a watch"},
      {std::string(20'000, '(') + "1", "nested more than 100 deep"},
      {long_sum, "nested more than 100 deep"},
  };
  const Texts errors = lines_of(debug_values(to_visit + print_commands(examples), {"shown.Names"}).errors);
  REQUIRE(errors.size() == examples.size());
  for (size_t i = 0; i < examples.size(); i++) CHECK_THAT(errors[i], Contains(examples[i].second));
}

TEST_CASE("the library's objects print by content") {
  const std::string atomic = "java.util.concurrent.atomic.Atomic";
  check_prints(
      to_look, "shown.Contents",
      {{"builder", R"(java.lang.StringBuilder# "a\"\n世")"},
       {"buffer", R"(java.lang.StringBuffer# "xy")"},
       {"holders", "java.util.ImmutableCollections$ListN# (6) [" + atomic + "Integer#{1}, " + atomic +
                       "Boolean#{true}, " + atomic + "Reference#{\"r\"}, java.util.Optional#{[2L]}, " +
                       "java.util.Optional#{}, java.util.OptionalInt#{0}]"},
       {"nested", R"(java.util.TreeMap# (3) {"a"=[1], "b"={'c'=[1.5]}, "d"=int[1]#{7}})"},
       {"boxes", "java.lang.Integer[2]#{1, null}"},
       {"plain",
        "shown.Contents$Plain#\n"
        "  list = java.util.Arrays$ArrayList# (2) [1, 2]\n"
        "  boxed = 5L\n"
        "  planet = shown.Contents$Planet# EARTH\n"
        "  self = shown.Contents$Plain#"},
       {"plain.planet", "shown.Contents$Planet# EARTH\n  moons = 1"},
       {"tagged", "shown.Contents$Tagged# (1) [4]\n  size = -1"},
       {"cyclic", "java.util.LinkedList# (2) [1, java.util.LinkedList#]"},
       {"opaque",
        "java.util.Collections$UnmodifiableList#\n  list = shown.Contents$Custom#\n  c = shown.Contents$Custom#"},
       {"salted[0] + salted[1] + salted[2] + salted[3]", "10"},
       {"twins[twinKeys[0]] * 10 + twins[twinKeys[1]]", "12"},
       {"saltedMap[2] + saltedMap.size", "23"}});
}

TEST_CASE("print/raw shows the fields instead") {
  const Outcome outcome = debug_values(to_look + "print/raw plain.boxed\nprint/raw cyclic\n", {"shown.Contents"});
  const Texts answers = answers_to("print/raw", outcome);
  REQUIRE(answers.size() == 2);
  CHECK(without_ids(answers[0]) == "java.lang.Long#{5L}\n  value = 5L");
  CHECK_THAT(without_ids(answers[1]),
             StartsWith("java.util.LinkedList#\n  size = 2\n  first = java.util.LinkedList$Node#\n"));
}

TEST_CASE("a large collection is cut short, and says by how much") {
  const Texts answers = answers_to("print", debug_values(to_look + "print many\nprint wide\n", {"shown.Contents"}));
  REQUIRE(answers.size() == 2);
  CHECK_THAT(answers[0], Contains("(1000000) [0, 0, ") && EndsWith("0, ... 999900 more]"));
  CHECK_THAT(answers[1], EndsWith("... 999 more]"));
  CHECK(answers[1].size() < 100'000);
}

TEST_CASE("collections that were changed at random print as Java prints them") {
  const std::string seed = GENERATE("1", "2", "3", "4");
  INFO("seed " << seed);
  const Texts counted = answers_to("print", debug_values(to_look + "print all.size\n", {"shown.Shuffled", seed}));
  REQUIRE(counted.size() == 1);
  std::string commands = to_look;
  for (int i = 0; i < std::stoi(counted[0]); i++) commands += "print all[" + std::to_string(i) + "]\n";
  const Outcome outcome = debug_values(commands, {"shown.Shuffled", seed});
  Texts expected = lines_of(outcome.output);
  std::erase_if(expected, [](const std::string& line) { return !line.starts_with("java: "); });
  const Texts answers = answers_to("print", outcome);
  REQUIRE(answers.size() > 80);
  REQUIRE(answers.size() == expected.size());
  for (size_t i = 0; i < answers.size(); i++) CHECK_THAT(answers[i], EndsWith(expected[i].substr(5)));
}

TEST_CASE("collections can be printed at every step of a change") {
  std::string commands = "break Growing.look\ncontinue\n";
  for (int i = 0; i < 2500; i++) commands += "step\nprint Growing.all\n";
  const Outcome outcome = debug_values(commands, {"--trace-scope=all", "shown.Growing"});
  CHECK(outcome.errors == "");
  const Texts answers = answers_to("print", outcome);
  REQUIRE(answers.size() == 2500);
  CHECK_THAT(answers.front(), EndsWith("[{2=2, 1=1}, {1=1, 2=2}, {1=1, 2=2}, [1, 2]]"));
  CHECK_THAT(answers.back(), Contains("3=3}, [1, 2, 3"));
  CHECK_THAT(outcome.output, Contains("[{... 3 out of reach}, "));
  // These two never lose sight of an item.
  for (const std::string& answer : answers) CHECK_THAT(answer, Contains("}, {1=1, 2=2") && Contains("}, [1, 2"));
}

TEST_CASE("an element of a collection says where it is kept") {
  const Outcome outcome =
      debug_values(to_visit + "watch map[null] if new == 0 && old == null\nreverse-continue\n", {"shown.Names"});
  CHECK(outcome.errors == "");
  CHECK_THAT(outcome.output, Contains("in java.util.HashMap$Node.<init>("));
}

TEST_CASE("threads and values can be read all through the boot") {
  std::string commands;
  for (int i = 0; i < 100; i++)
    commands += "threads\nbacktrace\nlocals\nstack\nprint class\nstep " + std::to_string(1 + 20 * i) + '\n';
  const Outcome outcome = debug_values(commands, {"--trace-scope=all", "shown.Names"});
  CHECK(outcome.errors == "");
  const Texts answers = answers_to("threads", outcome);
  REQUIRE(answers.size() == 100);
  for (const std::string& answer : answers) CHECK_THAT(answer, Contains("1  \"main\" "));
}

TEST_CASE("each thread shows its state, and each lock its holder and those that wait for it") {
  const Outcome outcome = debug_values(to_look + "threads\nlocks\n", {"shown.Waiters"});
  const std::string shown = without_ids(outcome.output);
  CHECK(outcome.errors == "");
  for (const char* line :
       {R"("main" running in shown.Waiters.look()", R"("Reference Handler" (daemon) waiting)",
        R"("knocker" (daemon) blocked on shown.Waiters$Door# in shown.Waiters.lambda)",
        R"("listener" (daemon) waiting on shown.Waiters$Bell# in shown.Waiters.lambda)",
        R"("parker" (daemon) parked on java.util.concurrent.locks.ReentrantLock# in )",
        R"("sleeper" (daemon) sleeping in shown.Waiters.lambda)",
        "Door#\n  held by thread 1 \"main\"\n  awaited by thread ",
        "ReentrantLock#\n  held by thread 1 \"main\"\n  awaited by thread ", "Bell#\n  awaited by thread "}) {
    CHECK_THAT(shown, Contains(line));
  }
  // Nobody waits for the lock that it holds.
  CHECK_THAT(answers_to("locks", outcome).at(0), Contains("\"sleeper\"") && !Contains("Finalizer"));
}

// Well-typed expressions, with as few parentheses as keep them so, to try the precedence too.
class RandomExpressions {
 public:
  static constexpr const char* variables =
      "byte b = -128; short s = 12345; char c = 65000; int i = -7, m = Integer.MIN_VALUE; long l = 0x7123456789abcdefL;"
      "float f = 0.1f; double d = -2.5e17, n = Double.NaN; Integer w = 33; Double x = 1.5; boolean t = true;";

  explicit RandomExpressions(unsigned seed) : random_(seed) {}

  std::string any() {
    const unsigned kind = random_() % 3;
    return '(' + (kind == 0 ? integral(3) : kind == 1 ? numeric(3) : truth(3)) + ')';
  }

 private:
  std::string one_of(const Texts& choices) { return choices[random_() % choices.size()]; }

  std::string integral(int depth) {
    if (depth == 0)
      return one_of({"b", "s", "c", "i", "m", "l", "+w", "0", "-1", "3", "65", "'a'", "5L", "0x80000001"});
    const unsigned form = random_() % 6;
    std::string text;
    if (form == 0) {
      text = one_of({"(byte) (", "(short) (", "(char) (", "(int) (", "(long) ("});
      return text + numeric(depth - 1) + ')';
    }
    if (form == 1) {
      text = one_of({"-(", "~(", "+(", "("});
      return text + integral(depth - 1) + ')';
    }
    text = integral(depth - 1);
    text += one_of({" * ", " / ", " % ", " + ", " - ", " << ", " >> ", " >>> ", " & ", " ^ ", " | "});
    return text + integral(depth - 1);
  }

  std::string numeric(int depth) {
    if (depth == 0) return one_of({"f", "d", "n", "+x", "-f", "0.0", "3f", "1e10", "(float) l", "i", "l", "c"});
    if (random_() % 4 == 0) return '(' + integral(depth - 1) + ')';
    std::string text = numeric(depth - 1);
    text += one_of({" * ", " / ", " % ", " + ", " - "});
    return text + numeric(depth - 1);
  }

  std::string truth(int depth) {
    if (depth == 0) return one_of({"t", "!t", "false"});
    const unsigned form = random_() % 5;
    if (form == 0) return "!(" + truth(depth - 1) + ')';
    if (form < 3) {
      std::string text = '(' + numeric(depth - 1);
      text += one_of({" < ", " <= ", " > ", " >= ", " == +", " != +"});
      return text + '(' + numeric(depth - 1) + "))";
    }
    std::string text = truth(depth - 1);
    text += one_of({" && ", " || ", " & ", " | ", " ^ ", " == ", " != "});
    return text + truth(depth - 1);
  }

  std::mt19937 random_;
};

// Java and the debugger write the digits of a real number differently.
std::string in_common_form(const std::string& value) {
  if (value.find_first_of(".I") == std::string::npos && value.find("e+") == std::string::npos &&
      value.find("e-") == std::string::npos)
    return value;
  const bool is_float = value.ends_with('f');
  std::ostringstream text;
  text << std::hexfloat << (is_float ? std::strtof(value.c_str(), nullptr) : std::strtod(value.c_str(), nullptr));
  return text.str() + (is_float ? "f" : "");
}

TEST_CASE("random expressions have the values that Java gives them") {
  RandomExpressions expressions(GENERATE(1, 2));
  Texts tried;
  std::string body;
  std::string commands = to_look + "up\n";
  for (int i = 0; i < 500; i++) {
    const std::string& expression = tried.emplace_back(expressions.any());
    body += "try { show" + expression + "; } catch (ArithmeticException e) { show(); }\n";
    commands += "print " + expression + '\n';
  }
  const Scratch classes;
  const std::string source = R"(class Oracle {
    static void say(Object text) { System.out.println("java: " + text); }
    static void show() { say(""); }
    static void show(boolean value) { say(value); }
    static void show(char value) { say("char"); }
    static void show(int value) { say(value); }
    static void show(long value) { say(value + "L"); }
    static void show(float value) { say(value + "f"); }
    static void show(double value) { say(value); }
    static void look() {}
    public static void main(String[] args) {)" +
                             std::string(RandomExpressions::variables) + body + "look(); } }";
  const Outcome compiled = run({jdk_tool("javac"), "-g", "-nowarn", classes.write("Oracle.java", source)});
  INFO(compiled.errors);
  REQUIRE(compiled.status == 0);

  const Outcome outcome = debug_values(commands, {"Oracle"}, classes.path());
  Texts expected = lines_of(outcome.output);
  std::erase_if(expected, [](const std::string& line) { return !line.starts_with("java: "); });
  const Texts answers = answers_to("print", outcome);
  REQUIRE(expected.size() == tried.size());
  REQUIRE(answers.size() == tried.size());
  for (size_t i = 0; i < tried.size(); i++) {
    INFO(tried[i]);
    CHECK((answers[i].starts_with('\'') ? "char" : in_common_form(answers[i])) ==
          in_common_form(expected[i].substr(6)));
  }
  for (const std::string& error : lines_of(outcome.errors)) CHECK_THAT(error, EndsWith("divides by zero."));
}

}  // namespace
}  // namespace vm::test
