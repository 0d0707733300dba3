// Scripts, moves, frames and the plain views.
#include "debug/prompted.hpp"

namespace vm::test {
namespace {

Outcome debug(const std::string& commands, const Command& words, const std::string& input = "") {
  return prompted(commands, with_samples(words), input);
}

Steps stops(const std::string& commands, const Command& words = {"a.b.Tour"}) {
  return steps_of(debug(commands, words));
}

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
  const std::string answers =
      debug("catch IllegalArgumentException\ncontinue\nprint b\nback\nstack\n", {"Values"}).output;
  CHECK_THAT(answers,
             Contains("Breakpoint 1: java.lang.NumberFormatException#1 \"For input string: \\\"x\\\"\"\nAfter step "));
  CHECK_THAT(answers, Contains("(vm) print b\n0\n") && EndsWith("(vm) stack\n  0  reference \"x\"\n"));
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
    if (line.starts_with("sum ") || (!line.empty() && std::isdigit(line[0]) != 0)) seen += line.substr(0, 10) + ';';
  }
  CHECK(seen == "sum 1;sum 3;6;3;sum 6;10;sum 10;");
  CHECK_THAT(outcome.output, EndsWith("return\n"));
}

TEST_CASE("a wrong command is named with its line, and sets the status") {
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
      {"contineu", "no command `contineu`. Did you mean `continue`?"},
      {"disp", "Did you mean `display`?"},
      {"info thread", "no `info thread`. Did you mean `threads`?"},
      {"help lsit", "Did you mean `list`?"},
      {"goto tick", "a whole number from 1 up is missing"},
      {"goto 99999999999999999999", "is not a whole number"},
      {"library maybe", "neither `on` nor `off`"},
      {"break main if", "a condition must follow"},
      {"break if n", "a place must come before"},
      {"break 12", "Write :12 or @12"},
      {"watch if new", "a value must come before"},
      {"condition 1 n", "no breakpoint 1"},
      {"enable 4", "no breakpoint 4"},
      {"undisplay 1", "no display 1"},
      {"thread mian", "no thread mian. Did you mean `main`?"},
      {"down", "no such frame"},
      {"directory /no/such\x1b", "cannot read /no/such\\x1b"},
  }));
  const Outcome outcome = debug("\n" + command + "\nstep\n", {"a.b.Tour"});
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.errors, Contains("commands, line 2: ") && Contains(cause));
  CHECK_THAT(outcome.output, Contains("Step 2 "));
}

TEST_CASE("gdb's names for the moves by instruction are those of step and next") {
  CHECK(stops("stepi\nsi 5\nnexti\nni\nrsi\nreverse-stepi 2\nreverse-step\nrs 3\n") ==
        Steps{1, 2, 7, 14, 15, 14, 12, 11, 8});
}

TEST_CASE("next, finish and continue have their reverses") {
  CHECK(stops("goto 36\nreverse-next\ngoto 36\nreverse-nexti\n") == Steps{1, 36, 19, 36, 19});
  CHECK(stops("goto 28\nreverse-finish\nreverse-finish\n") == Steps{1, 28, 27, 19});
  const Outcome outcome = debug("b factorial\ngoto 37\nreverse-continue\nrc\nrc\n", {"a.b.Tour"});
  CHECK(steps_of(outcome) == Steps{1, 37, 28, 20, 1});
  CHECK_THAT(outcome.output, Contains("Reached the first step.\nStep 1 "));
}

TEST_CASE("the prompt stays after the end, and only moves back from there") {
  const Outcome outcome = debug("continue\nstep\nlocals\ngoto 50\nreverse-next\n", {"a.b.Tour"});
  CHECK(steps_of(outcome) == Steps{1, tour_steps});
  CHECK(lines_of(outcome.errors).size() == 3);
  CHECK_THAT(outcome.errors, Contains("line 4: the run has ended"));
}

TEST_CASE("lines are stepped into and over, both ways") {
  CHECK(places_of(at_till("nl\nnext-line\nsl\nstep-line\nsl\n")) ==
        "Till.java:26 Till.java:27 Till.java:9 Till.java:10 Till.java:26");
  CHECK(places_of(at_till("b Till.java:30\nc\nreverse-next-line\nc\nreverse-step-line\n")) ==
        "Till.java:30 Till.java:29 Till.java:30 Till.java:14");
}

TEST_CASE("with the library on, steps go into the JDK, where ticks count") {
  const Outcome outcome = debug("goto 3\nlibrary on\nstep\nprint s\nlibrary off\nfinish\n", {"a.b.Tour"});
  const std::string stop = said_to("step", outcome);
  REQUIRE_THAT(stop, StartsWith("Tick ") && Contains(" (after step 3) in java.io.PrintStream.print("));
  CHECK(steps_of(outcome) == Steps{1, 3, 4});
  const std::string go = "goto tick " + std::to_string(std::stoull(stop.substr(5)));
  CHECK(said_to(go, debug(go + '\n', {"a.b.Tour"})) == stop);
}

TEST_CASE("an uncaught exception from the JDK selects the program's frame") {
  const Outcome outcome = prompted("continue\nprint till.total\nwhere\ncontinue\n", in_shop({"shop.Till", "x"}));
  CHECK_THAT(outcome.output,
             Contains("Uncaught java.lang.NumberFormatException#") && Contains("\nThrown at tick ") &&
                 Contains("the nearest frame in scope is selected.\nFrame 2: shop.Till.main(Till.java:33)"));
  CHECK(said_to("print till.total", outcome) == "20\n");
  CHECK_THAT(said_to("where", outcome), Contains("=>   2  shop.Till.main"));
  CHECK(outcome.status == 1);
}

TEST_CASE("a display is shown at each stop until it is removed") {
  const Outcome outcome = at_till(
      "display this.total\nb Till.java:9\nc\ndisplay price\ncontinue\ninfo display\nundisplay "
      "1\ndisplay\nundisplay\nstep\n");
  CHECK_THAT(said_to("display this.total", outcome), StartsWith("1: this.total has no value here: "));
  CHECK_THAT(said_to("continue", outcome), EndsWith("1: this.total = 1\n2: price = 2\n"));
  CHECK(said_to("info display", outcome) == "  1  this.total\n  2  price\n");
  CHECK(said_to("display", outcome) == "2: price = 2\n");
  CHECK_THAT(said_to("step", outcome), !Contains("price"));
}

TEST_CASE("print/raw shows the fields that print leaves out") {
  const Outcome outcome = debug("b look\nc\nprint/raw title\ninfo locals\n", {"Values"});
  CHECK_THAT(said_to("print/raw title", outcome), Contains("  coder = 0\n"));
  CHECK_THAT(said_to("info locals", outcome), StartsWith("  0  reference same = Values#"));
}

TEST_CASE("a thread is selected by name or number, and a deadlock is named") {
  const Outcome outcome = prompted("b stuck\nc\nthreads\nlocks\nthread left\nprint isLeft\nbt\nthread 1\nthread\n",
                                   in_shop({"shop.Tangle"}));
  CHECK(outcome.errors.empty());
  CHECK_THAT(said_to("threads", outcome), Contains("=>   1  \"main\" running in shop.Tangle.stuck(") &&
                                              Contains("\"left\" blocked on shop.Tangle$Knife#"));
  CHECK_THAT(said_to("locks", outcome), Contains("\"right\"\n  awaited by thread ") &&
                                            Contains("\"left\", blocked in shop.Tangle.take(") &&
                                            Contains("\nDeadlock: thread "));
  CHECK_THAT(said_to("thread left", outcome),
             Contains("\"left\", blocked\nFrame 0: shop.Tangle.take(Tangle.java:16)\n"));
  CHECK(said_to("print isLeft", outcome) == "true\n");
  CHECK_THAT(said_to("bt", outcome), Contains("java.lang.Thread.run"));
  CHECK_THAT(said_to("thread", outcome), StartsWith("Thread 1 \"main\", running\n"));
  CHECK(said_to("locks", at_till("locks\n")) == "No thread holds a lock or waits for one.\n");
}

TEST_CASE("answers that cannot be written end the debugger with a message") {
  const Scratch scratch;
  const Command to_full_disk = {"sh", "-c", R"("$@" >/dev/full)", "sh"};
  const Outcome outcome = run(to_full_disk + debugger_with(scratch, "step\n") + in_shop({"shop.Till"}));
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.errors, Contains("cannot write the debugger's answers to standard output"));
}

TEST_CASE("help lists the commands, or tells of one") {
  const Outcome outcome = at_till("help\nh rc\nquit\nstep\n");
  CHECK_THAT(said_to("help", outcome), Contains("\nwatch VALUE ") && Contains("\norigin [VALUE] "));
  CHECK_THAT(said_to("h rc", outcome), StartsWith("reverse-continue "));
  CHECK(steps_of(outcome) == Steps{1});
}

}  // namespace
}  // namespace vm::test
