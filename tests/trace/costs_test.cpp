#include "trace/traced.hpp"

namespace vm::test {
namespace {

TEST_CASE("a report names its scope and the run's end") {
  CHECK(traced({"--histogram=methods", "--histogram=lines", "--trace-scope=!*.main", "a.b.Tour"}).errors ==
        R"(codelet-report 1
scope: !*.main
ended: returned, status 0
bytecodes: 26
allocated objects: 0
allocated bytes: 0

histogram: methods
          16  a.b.Tour.factorial(I)I
           6  a.b.Tour.<init>()V
           4  a.b.Tour.walk(Ljava/lang/Object;J)I

histogram: lines
          16  a/b/Tour.java:7
           4  a/b/Tour.java:11
           4  a/b/Tour.java:4
           2  a/b/Tour.java:3
)");
  CHECK_THAT(traced({"--histogram=pairs", "--histogram=bytecodes", "Operands"}).errors,
             Contains(" 1  (start), bipush\n") && Contains(" 1  istore_1, wide iinc\n") && Contains(" 3  astore_2\n"));
}

TEST_CASE("the count, each histogram and the profile add up to the steps traced") {
  const Command program =
      GENERATE(Command{"Threads"}, Command{"Values"}, Command{"--trace-within=Costs.*", "Costs", "work", "fail"},
               Command{"--max-bytecodes=100000", "--trace-scope=all", "Values"});
  const Scratch scratch;
  const Outcome outcome = traced(Command{"--trace-output=" + scratch / "trace", "--profile=" + scratch / "profile",
                                         "--report=" + scratch / "report", "--histogram=bytecodes", "--histogram=pairs",
                                         "--histogram=methods", "--histogram=lines"} +
                                 program);
  const uint64_t steps = step_numbers(read_file(scratch / "trace")).size();
  std::vector<uint64_t> totals{count_in(read_file(scratch / "report"))};
  for (const std::string& line : lines_of(read_file(scratch / "report"))) {
    if (line.starts_with("histogram: ")) totals.push_back(0);
    if (line.starts_with(' ')) totals.back() += std::stoull(line);
  }
  totals.push_back(0);
  for (const std::string& line : lines_of(read_file(scratch / "profile")))
    totals.back() += std::stoull(line.substr(line.rfind(' ')));
  CHECK(steps > 50);
  CHECK(totals == std::vector<uint64_t>(6, steps));
  CHECK(count_of(program) == steps);
}

TEST_CASE("a report and a profile are written however the run ends") {
  const auto [words, cause, status] = GENERATE(table<Command, std::string, int>({
      {{"Endings", "return"}, "returned", 0},
      {{"Endings", "throw"}, "uncaught-exception", 1},
      {{"Endings", "exit"}, "exit", 3},
      {{"Endings", "halt"}, "exit", 4},
      {{"Endings", "TERM"}, "signal", 143},
      {{"--max-bytecodes=500", "Endings", "forever"}, "budget", 124},
      {{"--trace-output=/dev/full", "Endings", "forever"}, "output-failed", 1},
  }));
  const Scratch scratch;
  CHECK(traced(Command{"--report=" + scratch / "r.json", "--profile=" + scratch / "p"} + words).status == status);
  CHECK_THAT(
      read_file(scratch / "r.json"),
      StartsWith("{\n  \"format\": \"codelet-report\",\n  \"version\": 1,\n  \"scope\": \"app\",\n  \"ended\": \"" +
                 cause + "\",\n  \"status\": " + std::to_string(status) + ",\n") &&
          EndsWith("}\n"));
  CHECK_THAT(read_file(scratch / "p"), Contains("Endings.main;Endings.last "));
}

TEST_CASE("a report that cannot be written fails the run, and %p is the process") {
  CHECK(traced({GENERATE("--report=/dev/full", "--profile=/dev/full"), "a.b.Tour"}).status == 1);
  CHECK_THAT(traced({"--count-bytecodes", "Absent"}).errors, Contains("ended: not-started, status 1"));
  const Scratch scratch;
  const Outcome outcome = run(Command{"sh", "-c", R"(printf $$ >&2; exec "$@")", "sh"} + vm_run() +
                              with_samples({"--report=" + scratch / "r%p", "a.b.Tour"}));
  CHECK(count_in(read_file(scratch / ('r' + outcome.errors))) == tour_steps);
}

TEST_CASE("a budget allows exactly its steps, and nothing runs after it") {
  CHECK(traced({"--max-bytecodes=38", "a.b.Tour"}).status == 0);
  CHECK(traced({"--max-bytecodes=37", "a.b.Tour"}).status == 124);
  const Outcome cut = traced({"--max-bytecodes=19", "--trace-last=1", "a.b.Tour"});
  CHECK(step_numbers(cut.output) == std::vector<uint64_t>{19});
  CHECK(cut.errors == R"(vm: the budget of --max-bytecodes=19 ran out in thread "main"
	at a.b.Tour.factorial(Tour.java:7)
	at a.b.Tour.walk(Tour.java:11)
	at a.b.Tour.main(Tour.java:16)
)");
  const Outcome stubborn = traced({"--max-bytecodes=3000000", "--count-bytecodes", "Costs", "stubborn"});
  CHECK(stubborn.status == 124);
  CHECK(stubborn.output.empty());
  CHECK(count_in(stubborn.errors) == 3000000);
  CHECK(count_of({"--max-bytecodes=20000", "Threads"}) == 20000);
}

TEST_CASE("a cost whose pattern matched nothing fails the run, and the report says so") {
  const Scratch scratch;
  for (const std::string& cost : Command{"--count-bytecodes", "--max-bytecodes=1000", "--profile=" + scratch / "p"}) {
    for (const std::string pattern : {"--trace-within=walk", "--trace-scope=Tour.*"}) {
      const Outcome outcome = traced({cost, pattern, "a.b.Tour"});
      CHECK(outcome.status == 2);
      CHECK_THAT(outcome.errors, Contains(pattern + " matched no method"));
    }
  }
  CHECK_THAT(traced({"--count-bytecodes", "--trace-within=*.factorial", "--trace-within=walk", "a.b.Tour"}).errors,
             Contains("ended: unmatched, status 2\nbytecodes: 16\nunmatched: --trace-within=walk\n"));
  CHECK(traced({"--count-bytecodes", "--trace-scope=a.b.Tour", "--trace-scope=!a.*", "a.b.Tour"}).status == 2);
  CHECK(traced({"--count-bytecodes", "--trace-scope=!absent", "--trace-filter=absent", "a.b.Tour"}).status == 0);

  // A failure of the program's own stands.
  CHECK(
      traced({"--report=" + scratch / "r.json", "--trace-within=a\"", "--trace-within=b", "Endings", "exit"}).status ==
      3);
  CHECK_THAT(read_file(scratch / "r.json"), Contains(R"("ended": "exit",
  "status": 3,
  "bytecodes": 0,
  "allocated_objects": 0,
  "allocated_bytes": 0,
  "unmatched": ["--trace-within=a\"", "--trace-within=b"],
  "histograms": {})"));
}

TEST_CASE("within a method the JDK counts, but loading, linking and initialisation do not") {
  const uint64_t once = count_of({"--trace-within=Costs.work", "Costs", "work"});
  CHECK(once > count_of({"--trace-scope=Costs.work", "Costs", "work"}));
  CHECK(count_of({"--trace-within=Costs.work", "Costs", "work", "work", "work"}) == 3 * once);
  CHECK(count_of({"--trace-within=a.b.Tour.factorial", "a.b.Tour"}) == 16);
}

TEST_CASE("an exception that leaves the method stops the count") {
  const std::string report = traced({"--trace-within=Costs.fail", "--histogram=methods", "Costs", "fail"}).errors;
  CHECK_THAT(report, Contains(" 16  Costs.fail(I)V\n") && Contains("NullPointerException.<init>") &&
                         !Contains("Costs.recurse"));
}

TEST_CASE("a count is the same in every run, and without folding") {
  const Command program = {"--trace-scope=all", "--count-bytecodes", "-Xmx64m", "Costs", "chance"};
  const Outcome first = traced(program);
  CHECK_THAT(first.output, EndsWith(" true\n"));
  for (const Command& flags : {Command{}, Command{}, Command{"--no-fold"}}) {
    const Outcome again = traced(flags + program);
    CHECK(again.output == first.output);
    CHECK(again.errors == first.errors);
  }
  CHECK(traced({"--deterministic", "-Xmx64m", "Costs", "chance"}).output == first.output);
  CHECK(count_of({"--no-fold", "Costs", "work", "callback"}) == count_of({"Costs", "work", "callback"}));
}

TEST_CASE("the jar gives the cost that --trace-within does, or says why it cannot") {
  const std::string cost = std::to_string(count_of({"--trace-within=Costs.work", "Costs", "work"}) + 3);
  CHECK_THAT(traced({"--measure-costs", "Measures"}).output,
             StartsWith(cost + ' ' + cost + "\ntrue java.lang.NullPointerException"));
  CHECK_THAT(traced({"Measures"}).output, StartsWith("false") && Contains("with --measure-costs"));
  CHECK_THAT(run(hotspot() + with_samples({"Measures"})).output, StartsWith("false") && Contains("this is OpenJDK"));
}

}  // namespace
}  // namespace vm::test
