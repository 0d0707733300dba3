// Signals and patches that come between any two instructions of compiled code. stepper.cpp brings them about.
#include <catch2/catch.hpp>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace vm::test {
namespace {

Outcome step_through(const std::string& scene) {
  return run(vm_run() + Command{"-Xbatch", "-XX:CompileCommand=quiet", "-XX:CompileCommand=dontinline,Stepped::*",
                                "-XX:CompileCommand=compileonly,Stepped::compiled*", "-cp", in_build("tests/arch"),
                                "Stepped", scene, in_build("tests/arch/libstepper.so")});
}

struct Report {
  std::string method;  // Where the signal landed.
  int offset = 0;
  std::string java_stack{};  // Its methods' names, with a space after each.
};

std::vector<Report> reports_in(const std::string& errors) {
  std::vector<Report> reports;
  std::istringstream lines(errors);
  for (std::string line; std::getline(lines, line);) {
    const size_t start = line.find('.') + 1;
    const std::string name = line.substr(start, line.find('(') - start);
    if (line.starts_with("    generated code")) reports.push_back({name, std::stoi(line.substr(line.rfind('+')))});
    if (line.starts_with("    at ")) reports.at(reports.size() - 1).java_stack += name + " ";
  }
  return reports;
}

TEST_CASE("a crash at any instruction of compiled code reports the right Java frames") {
  const auto [scene, result] = GENERATE(table<std::string, std::string>({{"return", "10\n"}, {"throw", "-1\n"}}));
  const std::string interpreted = "call reportEachStep main ";
  const std::map<std::string, std::string> stacks = {
      {"compiledOuter", "compiledOuter " + interpreted},
      {"compiledMiddle", "compiledMiddle compiledOuter " + interpreted},
      {"compiledLeaf", "compiledLeaf compiledMiddle compiledOuter " + interpreted},
  };
  const Outcome outcome = step_through(scene);
  CHECK(outcome.output == result);
  CHECK_THAT(outcome.errors, !Catch::Contains("failed too"));
  std::set<std::string> methods;
  for (const Report& report : reports_in(outcome.errors)) {
    INFO(report.method << " +" << report.offset);
    CHECK(report.java_stack == stacks.at(report.method));
    methods.insert(report.method);
  }
  CHECK(methods.size() == stacks.size());
}

// A handler is two instructions: one pops the frame, and one jumps to the runtime.
TEST_CASE("an exception leaves each compiled frame through its unwind handler") {
  const std::vector<Report> reports = reports_in(step_through("throw").errors);
  REQUIRE(reports.size() > 4);
  std::string last_steps;
  for (auto report = reports.end() - 4; report != reports.end(); ++report) last_steps += report->method + " ";
  CHECK(last_steps == "compiledMiddle compiledMiddle compiledOuter compiledOuter ");
}

TEST_CASE("a thread that is about to enter code when that is retired goes to the interpreter") {
  CHECK(step_through("retire").output == "1 without the body\n");
}

}  // namespace
}  // namespace vm::test
