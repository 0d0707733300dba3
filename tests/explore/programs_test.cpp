// Which bugs are found, and that sound programs pass.
#include "base/build_kind.hpp"
#include "explore/explored.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

TEST_CASE_METHOD(Explored, "a lost update is reported with its one preemption", "[each_release]") {
  const Outcome outcome = explore({"Racy", "lostUpdate"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.errors, StartsWith("Exception in thread \"main\" java.lang.AssertionError\n"));
  CHECK_THAT(outcome.output, Contains(" of --seed=0 fails: thread \"main\" throws java.lang.AssertionError\n") &&
                                 Contains(", 1 by preemption:\n") &&
                                 Contains(" is preempted before it writes Racy.count\n") &&
                                 Contains("(Racy.java:19)\n") && Contains(" Racy.rec\n"));
  const Outcome replayed = replay("Racy.rec");
  CHECK(replayed.status == 1);
  CHECK(replayed.errors == outcome.errors);
}

TEST_CASE_METHOD(Explored, "each kind of race is found, and its recording fails again") {
  const auto [bug, evidence] = GENERATE(table<std::string, std::string>({
      {"inLibrary", "at java.util.ArrayList."},
      {"checkThenAct", "ConcurrentHashMap"},
      {"throughHandle", "Racy.flag"},
      {"afterOwnWork", "at java.util.ArrayList."},
      {"acrossCollections", "Racy.high"},
      {"afterSleeps", "Racy.count"},
      {"ofDepthThree", "2 by preemption"},
  }));
  CAPTURE(bug);
  const Outcome outcome = explore({"Racy", bug});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.output, Contains(evidence));
  CHECK_THAT(replay("Racy.rec").errors, StartsWith("Exception in thread "));
}

TEST_CASE_METHOD(Explored, "so is each kind of deadlock") {
  const std::string bug = GENERATE("synchronizedMethods", "philosophers", "initializers", "missedSignal");
  CAPTURE(bug);
  const Outcome outcome = explore({"Racy", bug});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.output, Contains(" fails: deadlock: "));
  CHECK_THAT(replay("Racy.rec").errors, StartsWith("vm: deadlock: "));
}

TEST_CASE_METHOD(Explored, "a race between tasks is found, on virtual threads if there are any", "[each_release]") {
  CHECK_THAT(explore({"Racy", "inTasks"}).output, Contains(" is preempted before it writes Racy.count\n"));
  CHECK(replay("Racy.rec").status == 1);
}

TEST_CASE_METHOD(Explored, "a schedule that never ends uses up the budget") {
  if (is_product) return skip(no_tracer);
  const Outcome outcome = explore({"--max-bytecodes=3000000", "Racy", "endless"});
  CHECK_THAT(outcome.output, Contains(" fails: it has not ended after 3000000 bytecodes."));
  CHECK_THAT(outcome.errors, Contains("at Racy.lambda$endless$"));
  const Outcome replayed = replay("Racy.rec");
  CHECK(replayed.status == 124);
  CHECK(replayed.errors == outcome.errors);
}

TEST_CASE_METHOD(Explored, "a sleep orders threads only if it is longer than a stall") {
  CHECK(explore({"Racy", "sleepsForOrder"}).status == 1);
  CHECK(explore({"--schedules=60", "--max-stall=40", "Racy", "sleepsForOrder"}).status == 0);
}

TEST_CASE_METHOD(Explored, "a timeout runs out early only with a far longer stall") {
  CHECK(explore({"--max-stall=60000", "Sound", "timeouts"}).status == 1);
}

TEST_CASE_METHOD(Explored, "a sound program passes, however its threads wait") {
  const std::string way = GENERATE("spinLock", "spinsForAnHour", "timeouts", "pingPong", "worksUntilTimer");
  CAPTURE(way);
  const Outcome outcome = explore({"--schedules=40", "Sound", way});
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.output, StartsWith("No failure in 40 schedules ") && Contains("sequentially consistent"));
  CHECK(outcome.errors.empty());
  CHECK(has_no_files());
}

TEST_CASE_METHOD(Explored, "a timeout that was hurried past long work is no failure") {
  CHECK(explore({"--schedules=1", "Sound", "longWork"}).status == 0);
}

TEST_CASE_METHOD(Explored, "schedules do not share a socket or a file that the program made first") {
  const std::string thing = GENERATE("socket", "temporaryFile");
  const Outcome outcome = explore({"--schedules=10", "Sound", thing});
  CHECK_THAT(outcome.output, StartsWith("No failure in 10 schedules ") && !Contains("Note:"));
}

}  // namespace
}  // namespace vm::test
