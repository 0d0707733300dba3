#include "base/build_kind.hpp"
#include "repeating/seeded.hpp"
#include "support/skip.hpp"

namespace vm::test {
namespace {

constexpr int deadlock_status = 123;

TEST_CASE("a cycle of locks is reported with each thread's stack and locks", "[each_release]") {
  const Outcome outcome = seeded({"Stalled", "cycle"});
  CHECK(outcome.status == deadlock_status);
  CHECK(outcome.output == "started\n");
  CHECK_THAT(outcome.errors, StartsWith("vm: deadlock: ") && Contains("\n\"left\" #") && Contains("\n\"right\" #") &&
                                 Contains("\tat Stalled.lambda$cycle$") && Contains("\t- locked <") &&
                                 Contains("(a java.lang.StringBuilder),\n  which is held by \"left\"\n") &&
                                 EndsWith("Found 1 deadlock.\n\n"));
}

TEST_CASE("so is a wait that nothing can end", "[each_release]") {
  const auto [program, frame] = GENERATE(table<Command, std::string>({
      {{"Stalled", "latch"}, "CountDownLatch.await"},
      {{"--clock=steps", "Stalled", "latch"}, "CountDownLatch.await"},
      {{"Stalled", "initializers"}, "Stalled$First.<clinit>"},
  }));
  const Outcome outcome = seeded(program);
  CHECK(outcome.status == deadlock_status);
  CHECK_THAT(outcome.errors, Contains(frame));
}

TEST_CASE("a deadlock is reported once the threads of native code have ended") {
  if (is_emulated()) return skip("the emulator has threads of its own");
  CHECK(seeded({"Natives", "attaches-then-stalls"}).status == deadlock_status);
}

TEST_CASE("a deadlock completes the report") {
  if (is_product) return skip(no_tracer);
  CHECK_THAT(seeded({"--count-bytecodes", "Stalled", "cycle"}).errors,
             Contains("\nended: deadlock, status 123\nbytecodes: "));
}

TEST_CASE("a wait that a timer will end is no deadlock") { CHECK(output_of({"Stalled", "deadline"}) == "started\n"); }

TEST_CASE("a program that means to wait for ever runs until a signal") {
  const std::string mode = GENERATE("join", "sleep", "hook");
  // The first line is the process's id, and the second says that it has started.
  const Command until_signal{
      "sh", "-c", R"(sh -c 'echo $$; exec "$@"' sh "$@" | { read -r id; read -r _; sleep 0.3; kill "$id"; cat; })",
      "sh"};
  const Outcome outcome = run(until_signal + seeded_command({"--clock=steps", "Stalled", mode}));
  CHECK(outcome.errors.empty());
  CHECK(outcome.output == (mode == "hook" ? "hook\n" : ""));
}

}  // namespace
}  // namespace vm::test
