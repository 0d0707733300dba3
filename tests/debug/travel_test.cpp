// Going back: it repeats no effect, stays in the same run, and leaves no process behind.
#include <catch2/catch.hpp>
#include <regex>

#include "debug/prompted.hpp"

namespace vm::test {
namespace {

Outcome travelled(const std::string& commands, const Command& words, const std::string& input = "") {
  return prompted(commands, in_shop(words), input);
}

// Runs a script of the shell beside a debugger that is in a session of its own, and reads its commands from a pipe.
// `give` returns once the commands are done. `members` lists the session's living processes.
Outcome beside_debugger(const Command& words, const std::string& script) {
  const Scratch scratch;
  const std::string harness = R"sh(
    mkfifo commands; : >answers
    setsid "$@" <commands >answers 2>&1 &
    leader=$! given=0
    exec 3>commands
    give() {
      printf '%s\n' "$@" breakpoints >&3
      given=$((given + 1))
      until [ "$(grep -c '^(vm) breakpoints' answers)" -ge $given ]; do sleep 0.05; done
    }
    members() {
      sed 's/ (.*) / /' /proc/[0-9]*/stat 2>/dev/null | awk -v id=$leader '$5 == id && $2 != "Z" { print $1, $4 }'
    }
    followers() { members | awk -v id=$leader '$2 != id { print $1 }'; }
  )sh";
  return run(Command{"sh", "-c", harness + script, "sh", in_build("tools/vm"), "debug"} + in_shop(words),
             scratch.path());
}

}  // namespace

TEST_CASE("a program that appends to a file has appended once after going back and forth") {
  const Scratch scratch;
  const std::string show = "print drawn\nprint typed\n";
  const Outcome outcome = travelled("break Appends.done\ncontinue\n" + show + "goto 1\ncontinue\n" + show +
                                        "continue\nreverse-continue\n" + show + "goto 3\ndelete\ncontinue\n",
                                    {"Appends", scratch / "log"}, "first\nsecond\n");
  INFO(outcome.output << outcome.errors);
  CHECK(outcome.status == 0);
  CHECK(read_file(scratch / "log") == "first\n");
  std::smatch printed;
  REQUIRE(std::regex_search(outcome.output, printed, std::regex("drawn: (.*)\n")));
  CHECK_THAT(printed.suffix().str(), !Contains("drawn: "));
  const std::string drawn = '"' + printed[1].str() + "\"\n";
  CHECK(said_to("print drawn", outcome) == drawn + drawn + drawn);
  CHECK(said_to("print typed", outcome) == "\"first\"\n\"first\"\n\"first\"\n");
}

TEST_CASE("a recording opens in the debugger, which has no effect and prints its output once") {
  const Scratch scratch;
  const Outcome recorded =
      run(vm_run() + in_shop({"--record=" + scratch / "run.rec", "Appends", scratch / "log"}), ".", "first\n");
  const Outcome outcome =
      prompted("break Appends.done\ncontinue\ngoto 1\ncontinue\nprint typed\n", {"--replay=" + scratch / "run.rec"});
  INFO(outcome.output << outcome.errors);
  CHECK(outcome.status == 0);
  CHECK(said_to("print typed", outcome) == "\"first\"\n");
  REQUIRE_THAT(outcome.output, Contains(recorded.output));
  CHECK(outcome.output.find(recorded.output) == outcome.output.rfind(recorded.output));
  CHECK(read_file(scratch / "log") == "first\n");

  CHECK_THAT(prompted("", {"--replay=" + scratch / "absent"}).errors, Contains("cannot open"));
  CHECK_THAT(prompted("", {"--replay"}).errors, Contains("--replay: no file is named"));
  CHECK_THAT(prompted("", {"--replay", scratch / "run.rec", "Appends"}).errors, Contains("a replay takes one file"));
}

TEST_CASE("a recording that comes through a pipe can be stepped through, and going back says why it cannot") {
  const Scratch scratch;
  run(vm_run() + in_shop({"--record=" + scratch / "run.rec", "Orders"}));
  const Outcome outcome = prompted("step 5\nback\nstep\n", {"--replay=/dev/stdin"}, read_file(scratch / "run.rec"));
  CHECK(steps_of(outcome) == Steps{1, 6, 7});
  CHECK_THAT(outcome.errors, Contains("the recording is not a regular file"));
}

TEST_CASE("an object keeps its id wherever the debugger goes, across collections") {
  const Outcome outcome = travelled(
      "break Mixed.java:36\ncontinue\nprint workers[1]\ndelete\ngoto 8000000\ngoto 5000000\nprint #1.name\nprint "
      "Mixed.lock\n"
      "goto 100\nprint Mixed.lock\ngoto 1\nprint #1\n",
      {"-Xmx32m", "Mixed"});
  INFO(outcome.output << outcome.errors);
  CHECK_THAT(said_to("print workers[1]", outcome), StartsWith("java.lang.Thread#1\n"));
  CHECK(said_to("print #1.name", outcome) == "\"two\"\n");
  const std::vector<std::string> locks = lines_of(said_to("print Mixed.lock", outcome));
  REQUIRE(locks.size() == 2);
  CHECK(locks[0] == locks[1]);
  CHECK_THAT(outcome.errors, Contains("line 12: #1 is not"));
}

TEST_CASE("the debugger numbers steps as a trace of another run does") {
  const Outcome traced_run =
      run(vm_run() + in_shop({"--trace-at=3000000", "--trace-until=3000000", "--trace-lines", "LostUpdate"}));
  const Outcome outcome = travelled("goto 3000000\ndelete\ncontinue\n", {"LostUpdate"});
  const std::string balance = lines_of(traced_run.output).back();
  CHECK(std::stoi(balance) < 400000);
  CHECK_THAT(outcome.output, Contains('\n' + balance + '\n'));
}

TEST_CASE("after a deadlock the threads can be looked at, and the run returned to") {
  const Outcome outcome = travelled("continue\nlocks\nthread guest\norigin wanted\nback\n", {"Embrace"});
  INFO(outcome.output << outcome.errors);
  CHECK_THAT(said_to("continue", outcome), Contains("deadlock, status"));
  CHECK_THAT(said_to("locks", outcome), Contains("held by thread 1 \"main\"\n  awaited by thread") &&
                                            Contains("\"guest\", blocked in Embrace.enter"));
  CHECK_THAT(said_to("origin wanted", outcome), Contains("(Embrace.java:6): allocated"));
  CHECK_THAT(said_to("back", outcome), EndsWith("monitorenter\n"));
}

TEST_CASE("no process outlives the debugger, however it ends") {
  const std::string ending = GENERATE(as<std::string>(), "echo quit >&3", "kill -KILL $leader", "kill -TERM $leader",
                                      "kill -KILL $(members | awk -v id=$leader '$2 == id && $1 != id { print $1 }')");
  const Outcome outcome = beside_debugger(
      {"Mixed"}, "give 'goto 6000000' 'goto 3000000'; followers | wc -l\n" + ending +
                     "\nwait $leader; for i in $(seq 200); do [ -z \"$(members)\" ] || sleep 0.05; done; members");
  INFO(ending << '\n' << outcome.output << outcome.errors);
  REQUIRE(lines_of(outcome.output).size() == 1);
  CHECK(std::stoi(outcome.output) >= 2);
}

TEST_CASE("going back works after the system has killed the checkpoints") {
  const Outcome outcome = beside_debugger({"Mixed"}, R"sh(
    give 'goto 6000000' 'goto 3000000' 'goto 6000000'
    kill -KILL $(members | awk -v id=$leader '$2 != id && $2 != $1 { print $1 }')
    give 'goto 3000005'; echo quit >&3; wait $leader; cat answers)sh");
  CHECK(steps_of(outcome) == Steps{1, 6000000, 3000000, 6000000, 3000005});
}

TEST_CASE("checkpoints stay within --checkpoint-memory") {
  const auto followers_with = [](const std::string& memory) {
    const Outcome outcome = beside_debugger({"--checkpoint-memory=" + memory, "Mixed"}, R"sh(
      give 'goto 8000000' 'goto 1000000' 'goto 7000000' 'goto 2000000' 'goto 6000000' 'goto 3000000' 'goto 5000000'
      sleep 0.5; followers | wc -l; echo quit >&3; wait $leader; cat answers)sh");
    CHECK(steps_of(outcome).back() == 5000000);
    return std::stoi(outcome.output);
  };
  // The zygote, the user's follower, and the scout's, which may be laying one.
  CHECK(followers_with("1m") <= 4);
  CHECK(followers_with("4g") >= 9);
}

TEST_CASE("a checkpoint keeps none of the program's threads, of which the system has only so many") {
  const Outcome outcome = beside_debugger({"Mixed"}, R"sh(
    give 'goto 8000000' 'goto 1000000' 'goto 7000000' 'goto 2000000' 'goto 6000000' 'goto 3000000'
    for id in $(followers); do ls /proc/$id/task | wc -l; done
    echo quit >&3; wait $leader)sh");
  const std::vector<std::string> tasks = lines_of(outcome.output);
  // The others are the user's follower, and the scout's with the one that it may be freezing.
  CHECK(tasks.size() >= 8);
  CHECK(std::ranges::count_if(tasks, [](const std::string& count) { return std::stoi(count) > 2; }) <= 3);
}

TEST_CASE("the program does not find the debugger among its children") {
  const Scratch scratch;
  const std::string source = scratch.write("Children.java", R"(class Children {
    public static void main(String[] args) { System.out.println("children: " + ProcessHandle.current().children().count()); }
  })");
  REQUIRE(run({jdk_tool("javac"), source}).status == 0);
  CHECK_THAT(prompted("continue\n", {scratch / "Children.class"}).output, Contains("children: 0\n"));
}

}  // namespace vm::test
