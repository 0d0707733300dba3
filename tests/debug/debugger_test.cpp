#include "trace/traced.hpp"

namespace vm::test {
namespace {

// Standard input is a pipe, which cannot be read twice.
Outcome debug(const std::string& commands, const Command& words, const std::string& input = "") {
  const Scratch scratch;
  const Command piped = {"sh", "-c", R"(cat | "$@")", "sh", in_build("tools/vm"), "debug"};
  return run(piped + Command{"--commands=" + scratch.write("commands", commands)} + with_samples(words), ".", input);
}

// The numbers of the steps at which it stopped.
std::vector<uint64_t> stops(const std::string& commands, const Command& words = {"a.b.Tour"}) {
  std::vector<uint64_t> numbers;
  for (const std::string& line : lines_of(debug(commands, words).output)) {
    if (line.starts_with("Step ")) numbers.push_back(std::stoull(line.substr(5)));
  }
  return numbers;
}

using Steps = std::vector<uint64_t>;

TEST_CASE("step, next, finish and goto stop where they say") {
  CHECK(stops("step\ns 5\nnext\nnext\ngoto 28\nfinish\nfinish\nup\nfinish\n") == Steps{1, 2, 7, 14, 15, 28, 34, 36});
  CHECK(stops("goto 28\nup\nup\nfinish\n") == Steps{1, 28, 37});
  CHECK(stops("next\n", {"--stop-at=19", "a.b.Tour"}) == Steps{19, 36});
}

TEST_CASE("breakpoints stop at a method, a bci and a line") {
  CHECK(stops("break factorial\nc\nc\nc\n") == Steps{1, 20, 28});
  CHECK(stops("break a/b/Tour::factorial@17\nc\ndelete 1\nc\n") == Steps{1, 33});
  CHECK(stops("break Tour.java:4\nb Tour:11\nb :17\nb @18\nc\nc\nc\nc\n") == Steps{1, 10, 14, 17, 38});
  CHECK_THAT(
      debug("break absent\ncontinue\n", {"a.b.Tour"}).output,
      EndsWith("x2\nThe run ended after 38 steps: returned, status 0.\nBreakpoint 1, absent, was never reached.\n"));
}

TEST_CASE("a breakpoint on an exception stops in the frame that throws") {
  const std::string session =
      debug("catch IllegalArgumentException\ncontinue\nprint b\nback\nstack\n", {"Values"}).output;
  CHECK_THAT(session,
             Contains("Breakpoint 1: java.lang.NumberFormatException#1 \"For input string: \\\"x\\\"\"\nAfter step "));
  CHECK_THAT(session, Contains("(vm) print b\n0\n") && EndsWith("(vm) stack\n  0  reference \"x\"\n"));
}

TEST_CASE("commands are the same with any line ends and in UTF-16, from a file or from standard input") {
  const std::string end = GENERATE("\n", "\r\n", "\r");
  const std::string plain = "# A comment" + end + end + "step" + end + "no-such" + end + " \tstep 5 ";
  std::string little_endian = "\xFF\xFE";
  std::string big_endian = "\xFE\xFF";
  for (const char letter : plain) {
    little_endian += {letter, '\0'};
    big_endian += {'\0', letter};
  }
  const Command without_terminal = {"setsid", "--wait", in_build("tools/vm"), "debug"};
  for (const std::string& bytes : {plain, "\xEF\xBB\xBF" + plain + end, little_endian, big_endian}) {
    for (const Outcome& outcome :
         {debug(bytes, {"a.b.Tour"}), run(without_terminal + with_samples({"a.b.Tour"}), ".", bytes)}) {
      CHECK_THAT(outcome.output, Contains("(vm) step 5\nx\nStep 7 in"));
      CHECK_THAT(outcome.errors, Contains(", line 4: "));
    }
  }
}

TEST_CASE("the views show a frame, from a file with a byte order mark and CRLF") {
  const Outcome outcome =
      debug("\xEF\xBB\xBF# A comment\r\n\r\nstack\r\nlocals\r\nbacktrace\r\nlist 1\r\nup\r\nprint this\r\n",
            {"--stop-at=26", "a.b.Tour"});
  CHECK(outcome.status == 0);
  CHECK(outcome.output == R"(x
Step 26 in a.b.Tour.factorial(Tour.java:7)
=>   12  isub
(vm) stack
  0  int       2
  1  int       2
  2  int       1
(vm) locals
  0  int       n = 2
(vm) backtrace
=>   0  a.b.Tour.factorial(Tour.java:7) bci 12
     1  a.b.Tour.walk(Tour.java:11) bci 4
     2  a.b.Tour.main(Tour.java:16) bci 20
(vm) list 1
     11  iconst_1
=>   12  isub
     13  invokestatic 13 <a/b/Tour.factorial(I)I>
(vm) up
Frame 1: a.b.Tour.walk(Tour.java:11)
=>    4  invokestatic 13 <a/b/Tour.factorial(I)I>
(vm) print this
a.b.Tour#1
  depth = 2
)");
}

TEST_CASE("print follows fields and elements") {
  CHECK_THAT(debug("b look\nc\np same\np 0.row[1]\np #2.length\np title\n", {"Values"}).output, EndsWith(R"((vm) p same
Values#1
  row = int[2]#2{4, 5}
  next = null
(vm) p 0.row[1]
5
(vm) p #2.length
2
(vm) p title
"static"
)"));
}

TEST_CASE("going back replays standard input, keeps breakpoints, and does not repeat the output") {
  const Outcome outcome = debug("b seen\nc\nc\nc\np sum\nback 30\nc\np sum\nc\nc\np sum\nc\nback\n", {"Sums"}, "1234");
  CHECK(outcome.errors.empty());
  std::string seen;
  for (const std::string& line : lines_of(outcome.output)) {
    if (line.starts_with("sum ") || line.starts_with("Going back") || (!line.empty() && std::isdigit(line[0]) != 0))
      seen += line.substr(0, 10) + ';';
  }
  CHECK(seen == "sum 1;sum 3;6;Going back;3;sum 3;sum 6;10;sum 10;");
  CHECK_THAT(outcome.output, Contains("file writes") && EndsWith("return\n"));
}

TEST_CASE("a wrong command is named with its line, and fails the session") {
  const auto [command, cause] = GENERATE(table<std::string, std::string>({
      {"frob\x1b", "no command `frob\\x1b`"},
      {"step -1", "-1 is not a whole number from 1"},
      {"goto", "`goto` needs an argument"},
      {"next 2", "takes no argument"},
      {"break Tour@x", "a number must follow the @"},
      {"break [", "never closed"},
      {"delete 3", "no breakpoint 3"},
      {"print absent", "absent is no local or field"},
      {"print args[0]", "args has 0 elements"},
      {"print #99", "not the id of an object"},
      {"up", "no such frame"},
      {"back", "only 0 steps have run"},
  }));
  const Outcome outcome = debug("\n" + command + "\nstep\n", {"a.b.Tour"});
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.errors, Contains("commands, line 2: ") && Contains(cause));
  CHECK_THAT(outcome.output, Contains("Step 2 "));
}

TEST_CASE("steps that several threads shared cannot be found again") {
  CHECK_THAT(debug("goto 20000\nback\n", {"Threads"}).errors, Contains("a second thread has run"));
}

TEST_CASE("on a terminal, lines are edited and an empty one repeats") {
  const std::string command = in_build("tools/vm") + " debug " + in_build("tests/trace/a/b/Tour.class");
  const Outcome outcome = run({"env", "TERM=dumb", "script", "--quiet", "--return", "--command", command, "/dev/null"},
                              ".", "step 2\n\nback\ny\nquit\n");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.output, Contains("Step 5 ") && Contains("Go back? (y or n)") && Contains("Step 4 "));
}

}  // namespace
}  // namespace vm::test
