// Random moves, each checked against a forward trace of the same run.
#include <catch2/catch.hpp>
#include <map>
#include <random>
#include <regex>

#include "debug/prompted.hpp"

namespace vm::test {
namespace {

constexpr uint64_t steps_of_mixed = 8500000;  // A little fewer than it takes.

struct TracedStep {
  int thread;
  std::string method;
  int bci;
  std::string operation;
  std::string values;  // The operands and then the locals, with the classes of objects but not their ids.
};
using Trace = std::map<uint64_t, TracedStep>;

std::string without_ids(const std::string& text) { return std::regex_replace(text, std::regex(R"(#\d+)"), "#"); }

void add_window(Trace& trace, const std::string& recording, uint64_t first, uint64_t count) {
  const Outcome outcome = run({in_build("tools/vm"), "replay", "--trace-values", "--trace-at=" + std::to_string(first),
                               "--trace-until=" + std::to_string(first + count - 1), recording});
  const std::regex header(R"(^\[(\d+)\] \w+ \S+ (\S+)\(.*)");
  const std::regex step(R"(^\[(\d+)\] +(\d+) +(\d+)  (\w+).*// stack \[(.*)\] locals \[(.*)\]$)");
  const std::regex name(R"(\w+=)");
  std::string method;
  std::smatch parts;
  for (const std::string& line : lines_of(outcome.output)) {
    if (std::regex_match(line, parts, step)) {
      const std::string values =
          parts.str(5) + (parts.length(5) != 0 && parts.length(6) != 0 ? ", " : "") + parts.str(6);
      trace[std::stoull(parts[2])] = {std::stoi(parts[1]), method, std::stoi(parts[3]), parts[4],
                                      without_ids(std::regex_replace(values, name, ""))};
    } else if (std::regex_match(line, parts, header)) {
      method = parts[2];
    }
  }
  REQUIRE(trace.contains(first + count - 1));
}

struct ShownStep {
  uint64_t number;
  std::string place;
  std::string instruction;
  std::string values;
};

// Each stop but the first, with what `stack` and `locals` said there.
std::vector<ShownStep> stops_in(const Outcome& outcome) {
  std::vector<ShownStep> stops;
  const std::regex stop(R"(^Step (\d+).* in (\S+)\(.*)");
  const std::regex instruction(R"(^=> +(\d+)  (\w+).*)");
  const std::regex value(R"(^ +\d+  \w+ +(\w+ = )?(.*))");
  std::smatch parts;
  for (const std::string& line : lines_of(outcome.output)) {
    if (std::regex_match(line, parts, stop)) {
      stops.push_back({std::stoull(parts[1]), parts[2], "", ""});
    } else if (std::regex_match(line, parts, instruction)) {
      stops.back().instruction = parts.str(1) + ' ' + parts.str(2);
    } else if (std::regex_match(line, parts, value)) {
      stops.back().values += (stops.back().values.empty() ? "" : ", ") + without_ids(parts[2]);
    }
  }
  REQUIRE(!stops.empty());
  stops.erase(stops.begin());
  return stops;
}

// The nearest step in that direction, of those that pass the test. 0 if the trace does not reach it.
uint64_t nearest(const Trace& trace, uint64_t from, int direction,
                 const std::function<bool(const TracedStep&)>& is_wanted) {
  for (uint64_t number = from + direction; trace.contains(number); number += direction) {
    if (is_wanted(trace.at(number))) return number;
  }
  return 0;
}

}  // namespace

TEST_CASE("at random steps in random order, the state is that of a forward trace") {
  constexpr uint64_t window = 200;
  const int seed = GENERATE(1, 2);
  std::mt19937_64 random(seed);
  std::vector<uint64_t> windows;
  Steps wanted;
  for (int i = 0; i < 6; i++) {
    windows.push_back(1 + random() % steps_of_mixed);
    for (int j = 0; j < 8; j++) wanted.push_back(windows.back() + random() % window);
  }
  std::ranges::shuffle(wanted, random);
  std::string commands;
  for (const uint64_t step : wanted) commands += "goto " + std::to_string(step) + "\nstack\nlocals\n";

  // The run reads the clock, so the trace is of the recording that the debugger makes.
  const Scratch scratch;
  const Outcome outcome =
      prompted(commands + "continue\n", in_shop({"--seed=" + std::to_string(seed), seed == 1 ? "-Xmx32m" : "-Xmx1g",
                                                 "--record=" + scratch / "run.rec", "Mixed"}));
  INFO("seed " << seed << '\n' << outcome.errors);
  CHECK(outcome.status == 0);
  Trace trace;
  for (const uint64_t first : windows) add_window(trace, scratch / "run.rec", first, window);
  const std::vector<ShownStep> stops = stops_in(outcome);
  REQUIRE(stops.size() == wanted.size());
  for (size_t i = 0; i < stops.size(); i++) {
    const TracedStep& expected = trace.at(wanted[i]);
    CHECK(stops[i].number == wanted[i]);
    CHECK(stops[i].place == expected.method);
    CHECK(stops[i].instruction == std::to_string(expected.bci) + ' ' + expected.operation);
    CHECK(stops[i].values == expected.values);
  }
}

TEST_CASE("moves to breakpoints, to writes and over calls stop where a forward trace says") {
  constexpr uint64_t window = 4000;
  const Scratch scratch;
  const std::string recording = scratch / "run.rec";
  REQUIRE(run(vm_run() + in_shop({"--seed=3", "--record=" + recording, "Mixed"})).status == 0);
  std::mt19937_64 random(3);
  Trace trace;
  std::string commands;
  Steps expected;
  for (int i = 0; i < 3; i++) {
    const uint64_t first = 100000 + random() % (steps_of_mixed - 200000);
    add_window(trace, recording, first, window);
    for (int j = 0; j < 12; j++) {
      uint64_t from = first + window / 4 + random() % (window / 2);
      const int direction = j % 2 == 0 ? -1 : 1;
      const std::string way = direction < 0 ? "reverse-" : "";
      std::string move = way + "continue";
      uint64_t to = 0;
      if (j % 6 < 2) {
        move = "break Mixed.mix@0\n" + move;
        to = nearest(trace, from, direction,
                     [](const TracedStep& step) { return step.method == "Mixed.mix" && step.bci == 0; });
      } else if (j % 6 < 4) {
        move = "watch Mixed.total\n" + move;
        to = nearest(trace, from - (direction > 0 ? 1 : 0), direction,
                     [](const TracedStep& step) { return step.operation == "putstatic"; }) +
             (direction > 0 ? 1 : 0);
      } else {
        from = nearest(trace, from, 1, [&](const TracedStep& step) {
          return step.method == "Mixed.work" && step.operation == (direction < 0 ? "istore_3" : "invokestatic");
        });
        move = way + "next";
        const int thread = trace.at(from).thread;
        to = nearest(trace, from, direction,
                     [&](const TracedStep& step) { return step.thread == thread && step.method == "Mixed.work"; });
      }
      // The thread's next turn may lie beyond the window.
      if (to <= 1) continue;
      commands += "goto " + std::to_string(from) + '\n' + move + "\ndelete\n";
      // A `goto` to the current step makes no stop.
      if (expected.empty() || expected.back() != from) expected.push_back(from);
      expected.push_back(to);
    }
  }
  REQUIRE(expected.size() > 50);
  expected.insert(expected.begin(), 1);
  const Outcome outcome = prompted(commands, {"--replay=" + recording});
  INFO(commands << outcome.errors);
  CHECK(steps_of(outcome) == expected);
}

}  // namespace vm::test
