#include "trace/traced.hpp"

namespace vm::test {
namespace {

std::string closure(const std::string& rest) { return "--trace-closure=" + in_build("tests/trace/" + rest); }

TEST_CASE("the coverage example finds the lines that did not run") {
  const Scratch scratch;
  CHECK(traced({closure("libline_coverage.so=" + scratch / "a=b"), "Operands"}).status == 0);
  CHECK(read_file(scratch / "a=b") == "Operands.main([Ljava/lang/String;)V: missed 11\n");
  CHECK(lines_of(read_file(in_source("examples/coverage.cpp"))).size() < 60);
}

TEST_CASE("a closure sees thread, method, bci, instruction and values") {
  const std::string walk = traced({closure("libecho.so=walk"), "a.b.Tour"}).output;
  CHECK_THAT(walk, Contains("18 [1] a.b.Tour 1 0xb4 getfield 7 <a/b/Tour.depth/I> -1::L:1:0:a.b.Tour#1 "
                            "0:this:L:1:0:a.b.Tour#1 1:unused:L:0:0:null 2:wide:J:0:0:0L\n"));
  CHECK_THAT(walk, EndsWith("38 steps\n"));
  CHECK_THAT(traced({closure("libecho.so=kinds"), "Values"}).output,
             Contains(" 0:yes:Z:1:0:true ") && Contains(" 4:half:F:0:0.5:0.5f "));
  CHECK_THAT(traced({closure("libecho.so=walk"), "--max-bytecodes=5", "a.b.Tour"}).output, EndsWith("5 steps\n"));
}

TEST_CASE("a closure that cannot be used is named, with the cause") {
  const auto [flag, status, cause] = GENERATE(table<std::string, int, std::string>({
      {"--trace-closure=absent.so", 2, "absent.so: cannot open shared object file"},
      {closure("libfuture.so"), 2, "built for version 99 of the interface, but this VM has version 1"},
      {"--trace-closure=" + in_build("vm/libline_editor.so"), 2, "is not a closure"},
      {closure("libline_coverage.so"), 2, "cannot start: give it a file"},
      {closure("libline_coverage.so=/dev/full"), 1, "failed: its report could not be written"},
  }));
  const Outcome outcome = traced({flag, "a.b.Tour"});
  CHECK(outcome.status == status);
  CHECK_THAT(outcome.errors, Contains(cause));
}

}  // namespace
}  // namespace vm::test
