// Each way in which a run, or its recording, can end.
#include <algorithm>
#include <csignal>

#include "base/build_kind.hpp"
#include "replay/recorded_run.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

constexpr int stopped = 122;

void check_replay_stops(const RecordedRun& recorded, const std::string& reason) {
  const Outcome replayed = recorded.replay();
  CHECK(replayed.status == stopped);
  CHECK_THAT(replayed.output, StartsWith("begun at "));
  CHECK_THAT(recorded.outcome.output, StartsWith(replayed.output));
  CHECK_THAT(replayed.errors, Contains(reason));
  CHECK_THAT(recorded.replay({"--info"}).output, Contains(reason));
}

TEST_CASE("a replay ends as the run did", "[each_release]") {
  const auto [words, status] = GENERATE(table<Command, int>({{{"return"}, 0},
                                                             {{"throw"}, 1},
                                                             {{"halt"}, 9},
                                                             {{"native-exit"}, 5},
                                                             {{"deadlock"}, 123},
                                                             {{"hook", "TERM"}, 128 + SIGTERM},
                                                             {{"nap", "QUIT"}, 0}}));
  const RecordedRun recorded(test_program(Command{"Ends"} + words));
  CHECK(recorded.outcome.status == status);
  recorded.check_replay();
}

TEST_CASE("a budget ends the recording too") {
  if (is_product) return skip(no_tracer);
  const RecordedRun recorded(test_program({"--max-bytecodes=100000", "Ends", "spin"}));
  CHECK(recorded.outcome.status == 124);
  CHECK(recorded.replay().status == 124);
}

TEST_CASE("a run that is killed replays up to there") {
  const RecordedRun recorded(test_program({"Ends", GENERATE("spin", "sleep"), "KILL"}));
  CHECK(recorded.outcome.status == 128 + SIGKILL);
  check_replay_stops(recorded, "is cut short");
}

TEST_CASE("a signal to a replay ends it, and completes its report") {
  if (is_product) return skip(no_tracer);
  const RecordedRun recorded(test_program({"--max-bytecodes=4000000000", "Ends", "spin"}));
  // Writing each step would take minutes.
  const Command interrupting{
      "sh", "-c", R"(sh -c 'echo $$; exec "$@"' sh "$@" | { read -r id; read -r line; kill $id; cat; })", "sh"};
  const Outcome replayed =
      run(interrupting + vm_replay() +
          Command{"--trace-bytecodes", "--trace-output=/dev/null", "--count-bytecodes", recorded.file});
  CHECK_THAT(replayed.errors,
             Contains("the replay is interrupted at step") && Contains("ended: replay-stopped, status 143"));
}

TEST_CASE("a run that crashes replays up to the bytecode that did it") {
  const auto [mode, method] =
      GENERATE(table<std::string, std::string>({{"native-crash", "Ends.crash"}, {"unsafe-crash", "Unsafe.putLong"}}));
  const RecordedRun recorded(test_program({"Ends", mode}),
                             Command{"sh", "-c", R"(ulimit -c 0; exec "$@")", "sh"} + vm_run());
  CHECK(recorded.outcome.status == 128 + SIGSEGV);
  check_replay_stops(recorded, "ends where the run crashed");
  CHECK_THAT(recorded.replay().errors, Contains(method));
}

TEST_CASE("a run that fills the disk goes on, but does not succeed") {
  const RecordedRun recorded(test_program({"Ends", "noise"}),
                             Command{"sh", "-c", R"(ulimit -f 2000; exec "$@")", "sh"} + vm_run());
  CHECK_THAT(recorded.outcome.errors, Contains("cannot write the recording") && Contains("File too large"));
  CHECK(std::ranges::count(recorded.outcome.output, '\n') == 101);
  CHECK(recorded.outcome.status == 1);
  check_replay_stops(recorded, "is cut short");
}

TEST_CASE("what cannot be recorded is refused by name") {
  const RecordedRun recorded(test_program({"Ends", "unruly"}));
  CHECK_THAT(recorded.outcome.errors, Contains("cannot be recorded: the native method Ends.useVmDirectly"));
  CHECK_THAT(recorded.outcome.output, EndsWith("true\n"));
  CHECK(recorded.outcome.status == 1);
  check_replay_stops(recorded, "the native method Ends.useVmDirectly");
}

}  // namespace
}  // namespace vm::test
