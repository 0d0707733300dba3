#include "trace/traced.hpp"

namespace vm::test {
namespace {

TEST_CASE("the text has a header for each change of method, and keeps in order with the program's output") {
  const Outcome outcome = traced({"--trace-bytecodes", "a.b.Tour"});
  CHECK(outcome.status == 0);
  CHECK(step_numbers(outcome.output) == numbers_from(1, tour_steps));
  CHECK_THAT(outcome.output, StartsWith("\n[1] static void a.b.Tour.main(jobject)\n[1]        1     0  getstatic "));
  CHECK_THAT(outcome.output, Contains(" <java/io/PrintStream.print(Ljava/lang/String;)V>\nx\n[1]        4     8  "));
  CHECK_THAT(outcome.output, Contains(R"(

[1] virtual jint a.b.Tour.walk(jobject, jlong)
[1]       17     0  aload_0
[1]       18     1  getfield 7 <a/b/Tour.depth/I>
[1]       19     4  invokestatic 13 <a/b/Tour.factorial(I)I>

[1] static jint a.b.Tour.factorial(jint)
[1]       20     0  iload_0
[1]       21     1  iconst_2
[1]       22     2  if_icmpge 9
)"));
  CHECK_THAT(outcome.output, EndsWith("println(I)V>\n2\n[1]       38    26  return\n"));
}

TEST_CASE("--trace-at prints from that step, and says so if the run ends first") {
  CHECK(step_numbers(traced({"--trace-at=20", "a.b.Tour"}).output) == numbers_from(20, tour_steps));
  CHECK(traced({"--trace-at=38", "a.b.Tour"}).errors.empty());
  const Outcome late = traced({"--trace-at=39", "a.b.Tour"});
  CHECK(late.output == "x2\n");
  CHECK_THAT(late.errors, Contains("ended after 38 steps"));
}

TEST_CASE("a trace file leaves standard output to the program") {
  const Scratch scratch;
  CHECK(traced({"--trace-output=" + scratch / "trace", "a.b.Tour"}).output == "x2\n");
  CHECK(step_numbers(read_file(scratch / "trace")) == numbers_from(1, tour_steps));
  CHECK(traced({"--trace-output=/dev/stdout", "a.b.Tour"}).output == traced({"--trace-bytecodes", "a.b.Tour"}).output);
}

TEST_CASE("wide is one step, and constants stay text") {
  const std::string trace = traced({"--trace-bytecodes", "Operands"}).output;
  CHECK_THAT(trace, Contains("[1]        3     3  wide iinc 1 1000\n[1]        4     9  ldc "));
  CHECK_THAT(trace, Contains(R"("a\n\u001b[31m\"<\ud800>")"));
}

TEST_CASE("JSON lines have a version, then a record for each step with its operands") {
  const Scratch scratch;
  traced({"--trace-format=jsonl", "--trace-output=" + scratch / "trace", "Operands"});
  const std::string trace = read_file(scratch / "trace");
  CHECK_THAT(trace, StartsWith(R"({"format":"codelet-trace","version":1)"));
  CHECK(lines_of(trace).at(1) ==
        R"({"n":1,"thread":1,"method":"Operands.main([Ljava/lang/String;)V","bci":0,"op":"bipush","value":100})");
  CHECK_THAT(trace, Contains(R"("op":"iinc","wide":true,"local":1,"increment":1000})"));
  CHECK_THAT(trace, Contains(R"("constant":"\"a\\n\\u001b[31m\\\"<\\ud800>\""})"));
  CHECK_THAT(trace, Contains(R"("op":"newarray","type":"int"})"));
  CHECK_THAT(trace, Contains(R"("constant":"<[[J>","dimensions":2})"));
  CHECK_THAT(trace, Contains(R"("op":"lookupswitch","default":59,"cases":[[1,52],[1100,52]]})"));
  CHECK_THAT(trace, Contains(R"("op":"goto","target":61})"));
}

TEST_CASE("the trace is complete however the run ends") {
  const auto [way, status, last] =
      GENERATE(table<std::string, int, std::string>({{"throw", 1, "athrow"},
                                                     {"exit", 3, "System.exit"},
                                                     {"halt", 4, "Runtime.halt"},
                                                     {"TERM", 143, "ProcessBuilder.start"},
                                                     {"INT", 130, "ProcessBuilder.start"}}));
  const Scratch scratch;
  const Command words = with_samples({"--trace-output=" + scratch / "trace", "Endings", way});
  CHECK(run(Command{"env", "--default-signal=INT"} + vm_run() + words).status == status);
  CHECK_THAT(read_file(scratch / "trace"), Contains(last) && EndsWith("\n"));
}

TEST_CASE("the steps of all threads are numbered without a gap") {
  const std::string trace = traced({"--trace-bytecodes", "Threads"}).output;
  const std::vector<uint64_t> numbers = step_numbers(trace);
  CHECK(numbers.size() > 40000);
  CHECK(numbers == numbers_from(1, numbers.size()));
  CHECK_THAT(trace, Contains("\n\n[5] virtual void Threads.run()\n") && !Contains("[6]"));
  CHECK(step_numbers(traced({"--trace-at=30000", "Threads"}).output) == numbers_from(30000, numbers.size()));
}

TEST_CASE("a reader that leaves ends the run quietly") {
  const Command pipeline = {"sh", "-c", R"("$@" | head -n 3)", "sh"};
  const Outcome outcome = run(pipeline + vm_run() + with_samples({"--trace-bytecodes", "Endings", "forever"}));
  CHECK(outcome.status == 0);
  CHECK(lines_of(outcome.output).size() == 3);
  CHECK(outcome.errors.empty());
}

TEST_CASE("a trace that cannot be written ends the run with an error") {
  const Outcome missing = traced({"--trace-output=/no such folder/trace", "a.b.Tour"});
  CHECK(missing.status == 2);
  CHECK(missing.output.empty());
  CHECK_THAT(missing.errors, Contains("/no such folder/trace: No such file or directory") && Contains("Name a file"));

  const Outcome full = traced({"--trace-output=/dev/full", "Endings", GENERATE("forever", "return", "exit")});
  CHECK(full.status == 1);
  CHECK_THAT(full.errors, Contains("No space left on device") && Contains("incomplete"));
}

}  // namespace
}  // namespace vm::test
