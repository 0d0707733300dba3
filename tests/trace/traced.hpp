#pragma once

#include <catch2/catch.hpp>
#include <cstdio>
#include <sstream>
#include <string>
#include <vector>

#include "support/process.hpp"
#include "support/scratch.hpp"

namespace vm::test {

using Catch::Matchers::Contains;
using Catch::Matchers::EndsWith;
using Catch::Matchers::StartsWith;

inline constexpr uint64_t tour_steps = 38;

inline Command with_samples(const Command& words) {
  return Command{"-cp", in_build("tests/trace") + ':' + in_build("cost/codelet-cost.jar")} + words;
}

// `vm run` on one of the programs in java/.
inline Outcome traced(const Command& words, const std::string& input = "") {
  return run(vm_run() + with_samples(words), ".", input);
}

inline std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

// The numbers of the step lines of a text trace.
inline std::vector<uint64_t> step_numbers(const std::string& trace) {
  std::vector<uint64_t> numbers;
  for (const std::string& line : lines_of(trace)) {
    unsigned long number = 0;
    unsigned bci = 0;
    if (std::sscanf(line.c_str(), "[%*u] %lu %u", &number, &bci) == 2) numbers.push_back(number);
  }
  return numbers;
}

// What a text report says.
inline uint64_t count_in(const std::string& report) {
  const std::string label = "\nbytecodes: ";
  INFO(report);
  REQUIRE(report.find(label) != std::string::npos);
  return std::stoull(report.substr(report.find(label) + label.size()));
}

inline uint64_t count_of(const Command& words) { return count_in(traced(Command{"--count-bytecodes"} + words).errors); }

inline std::vector<uint64_t> numbers_from(uint64_t first, uint64_t last) {
  std::vector<uint64_t> numbers;
  while (first <= last) numbers.push_back(first++);
  return numbers;
}

}  // namespace vm::test
