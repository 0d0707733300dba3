#pragma once

#include <atomic>
#include <deque>
#include <string>
#include <vector>

#include "object/method_globs.hpp"

namespace vm {

// The values of one option: globs, `app` and `all`, each of which may follow a `!`. Any thread may ask.
class MethodPatterns {
 public:
  // `fallback` is added if there is no value without `!`.
  MethodPatterns(const char* option, const std::vector<std::string>& values, const char* fallback);

  bool selects(const Method& method);
  // The globs without `!` that matched no method, each as OPTION=VALUE. If `took_nothing`, all of them count as such.
  std::vector<std::string> unmatched(bool took_nothing) const;
  // Those, and the exclusions that matched nothing, on standard error. `candidates` completes "matched no method ...".
  void report_unmatched(const char* candidates, bool took_nothing = false) const;

 private:
  struct Pattern {
    Pattern(std::string text, bool needs_no_match) : value(std::move(text)), has_matched(needs_no_match) {}

    bool is_taking_glob() const;

    std::string value;
    std::atomic<bool> has_matched;
  };

  const char* option_;
  std::deque<Pattern> patterns_;
};

}  // namespace vm
