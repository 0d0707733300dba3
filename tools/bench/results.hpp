#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "statistics.hpp"

namespace vm::bench {

inline constexpr int json_version = 1;

// A VM, or a setting of this one.
struct Contender {
  std::string name;
  std::vector<std::string> command;  // Followed by the options and the class, as `java` is.
  bool is_own = false;
  bool compiles = false;  // This VM with its compiler, which has no dispatches to count.
};

// One contender on one benchmark.
struct Score {
  Samples nanoseconds;
  std::optional<uint64_t> dispatches;  // Only this VM's are known.
  std::vector<double> events;          // For each of hardware_events(), or none.
};

struct BenchmarkResult {
  std::string name;
  uint64_t bytecodes = 0;
  std::vector<Score> scores;  // For each contender.
  bool output_varies = false;

  double per_bytecode(double amount) const { return amount / static_cast<double>(bytecodes); }
  Samples ns_per_bytecode(size_t contender) const {
    return scores[contender].nanoseconds.divided_by(static_cast<double>(bytecodes));
  }
  // How many times faster the first contender is.
  Ratio speed_up_over(size_t contender) const { return ratio_of(scores[contender].nanoseconds, scores[0].nanoseconds); }
};

// What an earlier run measured.
struct Baseline {
  struct Entry {
    uint64_t bytecodes;
    Samples nanoseconds;

    Samples ns_per_bytecode() const { return nanoseconds.divided_by(static_cast<double>(bytecodes)); }
  };

  std::string processor;
  std::map<std::string, Entry> entries;

  // How many times faster a bytecode has become.
  std::optional<Ratio> speed_up_of(const BenchmarkResult& now) const {
    const auto found = entries.find(now.name);
    if (found == entries.end()) return std::nullopt;
    return ratio_of(found->second.ns_per_bytecode(), now.ns_per_bytecode(0));
  }
};

struct Results {
  std::string processor;
  int repeats = 0;
  int warm_up = 0;
  std::vector<std::string> disabled;
  Samples floor;                      // Nanoseconds for an empty dispatch.
  std::string events_refusal;         // Why there are no hardware counters, or empty.
  std::vector<Contender> contenders;  // The first is the one that the others are compared with.
  std::vector<BenchmarkResult> benchmarks;
  std::optional<Baseline> baseline;
};

}  // namespace vm::bench
