#pragma once

#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "object/method.hpp"

namespace vm::opto {

// The patterns of --print-assembly and --dump-graph, and which of them have matched a compiled method.
class ShownMethods {
 public:
  bool matches(const std::vector<std::string>& globs, const Method& method);
  // At exit: warns on standard error of each pattern that never matched.
  void report_unmatched();

 private:
  void report_unmatched(const char* option, const std::vector<std::string>& globs);
  // True the first time.
  bool settle(const std::string& glob);

  std::mutex mutex_;
  std::set<const std::string*> settled_;  // The globs that have matched, or have been reported.
};

}  // namespace vm::opto
