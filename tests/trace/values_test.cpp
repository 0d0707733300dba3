#include "trace/traced.hpp"

namespace vm::test {
namespace {

std::string json_trace(const Command& words) {
  const Scratch scratch;
  traced(Command{"--trace-format=jsonl", "--trace-output=" + scratch / "trace"} + words);
  return read_file(scratch / "trace");
}

TEST_CASE("values are typed and named, and contents are cut at a limit") {
  const std::string trace =
      traced({"--trace-values", "--trace-filter=*.kinds", "--trace-filter=*.contents", "Values"}).output;
  CHECK_THAT(trace, Contains(R"(stack [] locals [yes=true, letter='\n', big=1099511627776L, half=0.5f, nan=NaN, )"
                             R"(box=java.lang.Integer#1{7}, type=java.lang.Class#2{int[]}])"));
  CHECK_THAT(trace, Contains("text=\"" + std::string(64, 'x') +
                             R"("...(100 chars), many=int[9]#3{0, 0, 0, 0, 0, 0, 0, 0, ...}, )"
                             R"(nested=java.lang.Object[3]#4{null, "a\"\ud800", java.lang.Object[3]#4}])"));
}

TEST_CASE("a step shows the whole stack, and its line") {
  CHECK_THAT(traced({"--trace-values", "--trace-lines", "--trace-at=26", "--trace-until=26", "a.b.Tour"}).output,
             Contains("[1]       26    12  isub                // Tour.java:7 stack [2, 2, 1] locals [n=2]\n"));
  CHECK_THAT(json_trace({"--trace-values", "--trace-lines", "--trace-at=21", "a.b.Tour"}),
             Contains(R"("bci":1,"op":"iconst_2","file":"Tour.java","line":7,"stack":[{"type":"int","value":2}],)"
                      R"("locals":[{"slot":0,"name":"n","type":"int","value":2}]})"));
}

TEST_CASE("an object keeps its id when it moves, and no identity hash changes") {
  const Outcome looks = traced({"--trace-values", "--trace-filter=*.look", "Values"});
  std::string seen;
  for (const std::string& line : lines_of(looks.output))
    seen += line.ends_with(']') ? line.substr(line.rfind('=')) : "";
  CHECK(seen == "=Values#1]=java.lang.Object#2]=Values#1]");
  const Scratch scratch;
  CHECK(traced({"--trace-values", "--trace-output=" + scratch / "trace", "Values"}).output ==
        traced({"--deterministic", "Values"}).output);
}

TEST_CASE("exceptions show where they are thrown and caught") {
  const std::string trace = traced({"--trace-values", "--trace-filter=*.divide", "Values"}).output;
  CHECK_THAT(trace, Contains(R"(stack [1, 0] locals [a=1, b=0]
[1] thrown at bci 2: java.lang.ArithmeticException#1 "/ by zero"
[1] caught at bci 4: java.lang.ArithmeticException#1 "/ by zero"
)"));
  CHECK_THAT(trace, EndsWith(R"([1] thrown at bci 7: java.lang.NumberFormatException#2 "For input string: \"x\"")"
                             "\n"));
  CHECK_THAT(json_trace({"--trace-values", "--trace-filter=*.divide", "Values"}),
             Contains(R"("method":"Values.divide(II)I","event":"caught","at":4,"exception":{"type":"reference",)"
                      R"("class":"java.lang.ArithmeticException","id":1,"message":"/ by zero"}})"));
}

TEST_CASE("JSON has values of every kind") {
  const std::string trace =
      json_trace({"--trace-values", "--trace-filter=*.kinds", "--trace-filter=*.contents", "Values"});
  CHECK_THAT(trace, Contains(R"("type":"boolean","value":true})") && Contains(R"("type":"char","value":10})") &&
                        Contains(R"("type":"double","value":"NaN"})") &&
                        Contains(R"("class":"java.lang.Integer","id":1,"value":7})"));
  CHECK_THAT(trace, Contains(R"("class":"int[]","id":3,"length":9,"elements":[0,0,0,0,0,0,0,0]})"));
  CHECK_THAT(trace, Contains(R"("elements":[{"type":"reference","value":null},)"
                             R"({"type":"reference","class":"java.lang.String","length":3,"value":"a\"\\ud800"},)"));
}

TEST_CASE("the values of the whole boot can be read") {
  const Outcome outcome =
      traced({"--trace-scope=all", "--trace-values", "--trace-last=1", "--count-bytecodes", "Values"});
  CHECK(outcome.status == 0);
  CHECK(step_numbers(outcome.output) == std::vector{count_of({"--trace-scope=all", "Values"})});
}

TEST_CASE("a hostile name stays text in every format") {
  const std::string name = R"(<b>&".<script>.a"'&\n\u001b(0\ud800 yz)";
  const Scratch scratch;
  const Outcome outcome =
      traced({"--trace-bytecodes", "--histogram=methods", "--profile=" + scratch / "stacks", "Definer"});
  CHECK_THAT(outcome.output, Contains("static void " + name + "()\n"));
  CHECK_THAT(outcome.errors, Contains(" 1  " + name + "()V\n"));
  CHECK_THAT(read_file(scratch / "stacks"), Contains(';' + name + " 1\n"));

  CHECK_THAT(json_trace({"--histogram=methods", "--report=" + scratch / "r.json", "--profile=" + scratch / "p.svg",
                         "Definer"}),
             Contains(R"("method":"<b>&\"/<script>.a\"'&\n\u001b(0\\ud800 yz()V")"));
  CHECK_THAT(read_file(scratch / "r.json"), Contains(R"("<b>&\".<script>.a\"'&\n\u001b(0\\ud800 yz()V")"));
  CHECK_THAT(read_file(scratch / "p.svg"),
             Contains(R"(<title>&#60;b&#62;&#38;&#34;.&#60;script&#62;.a&#34;&#39;&#38;\n\u001b(0\ud800 yz: 1 )"));
}

}  // namespace
}  // namespace vm::test
