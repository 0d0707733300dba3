#include "trace/traced.hpp"

namespace vm::test {
namespace {

std::vector<uint64_t> shown(const Command& flags) { return step_numbers(traced(flags + Command{"a.b.Tour"}).output); }

TEST_CASE("a scope says which methods are numbered, and prints nothing") {
  CHECK(count_of({"--trace-scope=app", "a.b.Tour"}) == tour_steps);
  CHECK(count_of({"--trace-scope=a/b/Tour::fac*", "a.b.Tour"}) == 16);
  CHECK(count_of({"--trace-scope=*.walk", "--trace-scope=*.<init>", "--trace-scope=!java.*", "--trace-scope=!jdk.*",
                  "--trace-scope=!sun.*", "a.b.Tour"}) == 10);
  CHECK(count_of({"--trace-scope=!*.factorial", "a.b.Tour"}) == tour_steps - 16);
  CHECK(count_of({"--trace-scope=a.b.Tour", "a.b.Tour"}) == tour_steps);
  const Outcome quiet = traced({"--trace-scope=all", "a.b.Tour"});
  CHECK(quiet.output == "x2\n");
  CHECK(quiet.errors.empty());
}

TEST_CASE("the scope all starts with the boot, and HotSpot's flags choose it") {
  const std::string first = traced({"--trace-scope=all", "--trace-until=1", "a.b.Tour"}).output;
  CHECK_THAT(first, StartsWith("\n[1] static void java.lang.String.<clinit>()\n[1]        1     0  "));
  CHECK(traced({"-XX:+TraceBytecodes", "--trace-until=1", "a.b.Tour"}).output == first);
  CHECK(shown({"-XX:TraceBytecodesAt=500", "--trace-until=501"}) == numbers_from(500, 501));
  const uint64_t all = count_of({"--trace-scope=all", "a.b.Tour"});
  CHECK(count_in(traced({"-XX:+CountBytecodes", "a.b.Tour"}).errors) == all);
  CHECK_THAT(traced({"-XX:+PrintBytecodeHistogram", "a.b.Tour"}).errors,
             Contains("scope: all") && Contains("  aload_0\n"));
}

TEST_CASE("filters narrow what is printed, and change no number") {
  CHECK(shown({"--trace-filter=*.walk"}) == std::vector<uint64_t>{17, 18, 19, 36});
  CHECK(shown({"--trace-filter=a.b.*", "--trace-exclude=*.main", "--trace-exclude=*.f*"}) ==
        std::vector<uint64_t>{8, 9, 10, 11, 12, 13, 17, 18, 19, 36});
  CHECK(shown({"--trace-at=5", "--trace-until=7"}) == numbers_from(5, 7));
  CHECK(count_of({"--trace-filter=*.walk", "--trace-until=18", "a.b.Tour"}) == tour_steps);
  const std::string one = traced({"--trace-thread=worker 2", "Threads"}).output;
  CHECK(step_numbers(one).size() == 2 + 2000 * 5 + 4);
  CHECK_THAT(one, !Contains("main"));
}

TEST_CASE("a pattern or a thread that matched nothing is reported at exit") {
  const std::string flag = GENERATE("--trace-scope=Tour.*", "--trace-within=walk", "--trace-filter=x",
                                    "--trace-exclude=x", "--trace-thread=x");
  const Outcome outcome = traced({flag, "a.b.Tour"});
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.errors, StartsWith("vm: " + flag + " matched no "));
}

TEST_CASE("the last steps are printed at the end, at an uncaught exception and on SIGQUIT") {
  CHECK(shown({"--trace-last=3"}) == numbers_from(36, 38));
  CHECK(shown({"--trace-last=1000"}) == numbers_from(1, tour_steps));
  CHECK(shown({"--trace-last=2", "--trace-filter=*.walk"}) == std::vector<uint64_t>{19, 36});

  const Command merged = {"sh", "-c", R"("$@" 2>&1)", "sh"};
  const std::string thrown = run(merged + vm_run() + with_samples({"--trace-last=2", "Endings", "throw"})).output;
  CHECK_THAT(thrown, Contains("  athrow\nException in thread"));
  CHECK(step_numbers(thrown).size() == 2);

  // The program is killed once the file has something, so that cannot have come from its end.
  const Scratch scratch;
  CHECK(traced({"--trace-last=4", "--trace-output=" + scratch / "last", "Endings", "QUIT", scratch / "last"}).status ==
        137);
  CHECK(step_numbers(read_file(scratch / "last")).size() == 4);
}

TEST_CASE("classes defined at run time are saved, rejected ones too") {
  const Scratch scratch;
  CHECK(traced({"--dump-classes=" + scratch / "new/dump", "Definer"}).output == "rejected\nrejected\n");
  CHECK(read_file(scratch / "new/dump/a/Bad.class") == std::string("\1\2\0", 3));
  CHECK(read_file(scratch / "new/dump/a/Bad.2.class") == "\1\2\1");
  CHECK_THAT(read_file(scratch / "new/dump/%3Cb%3E%26%22/%3Cscript%3E.class"), StartsWith("\xCA\xFE\xBA\xBE"));
  CHECK_FALSE(std::filesystem::exists(scratch / "new/dump/Definer.class"));
}

TEST_CASE("wrong flags are refused with their cause") {
  const auto [flags, cause] = GENERATE(table<Command, std::string>({
      {{"--trace-filter=a.[b"}, "never closed"},
      {{"--trace-scope=!"}, "is empty"},
      {{"--trace-within=a.B.f(I)V"}, "no parameters"},
      {{"--trace-at=9", "--trace-until=8"}, "comes before"},
      {{"--trace-last=0"}, "positive number"},
      {{"--max-bytecodes=1e6"}, "positive number"},
      {{"--histogram=ops"}, "no such histogram"},
      {{"--trace-within=x", "--trace-scope=all"}, "cannot go with"},
      {{"--report=same", "--profile=./same"}, "two outputs"},
      {{"--report=/absent/report"}, "/absent/report: No such file"},
      {{"--profile=/absent/profile"}, "/absent/profile: No such file"},
      {{"--dump-classes=/dev/null/classes"}, "Not a directory"},
      {{"--commands=/absent/commands"}, "/absent/commands: No such file"},
  }));
  const Outcome outcome = traced(flags + Command{"a.b.Tour"});
  CHECK(outcome.status == 2);
  CHECK(outcome.output.empty());
  CHECK_THAT(outcome.errors, Contains(cause) && Contains("\n    "));
}

}  // namespace
}  // namespace vm::test
