#include "trace/patterns.hpp"

#include <algorithm>
#include <cstdio>

#include "base/text/printable.hpp"

namespace vm {
namespace {

bool is_keyword(std::string_view value) { return value == "app" || value == "all"; }

}  // namespace

bool MethodPatterns::Pattern::is_taking_glob() const { return !value.starts_with('!') && !is_keyword(value); }

MethodPatterns::MethodPatterns(const char* option, const std::vector<std::string>& values, const char* fallback)
    : option_(option) {
  for (const std::string& value : values) patterns_.emplace_back(value, is_keyword(value));
  if (std::all_of(values.begin(), values.end(), [](const std::string& value) { return value.starts_with('!'); })) {
    patterns_.emplace_back(fallback, true);
  }
}

bool MethodPatterns::selects(const Method& method) {
  bool is_taken = false;
  bool is_left_out = false;
  for (Pattern& pattern : patterns_) {
    const bool is_negated = pattern.value.starts_with('!');
    const std::string glob = pattern.value.substr(is_negated ? 1 : 0);
    if (is_keyword(glob) ? glob == "app" && method.holder()->is_from_jdk() : !matches_method(glob, method)) continue;
    pattern.has_matched = true;
    (is_negated ? is_left_out : is_taken) = true;
  }
  return is_taken && !is_left_out;
}

std::vector<std::string> MethodPatterns::unmatched(bool took_nothing) const {
  std::vector<std::string> found;
  for (const Pattern& pattern : patterns_) {
    if (pattern.is_taking_glob() && (took_nothing || !pattern.has_matched))
      found.push_back(option_ + ('=' + pattern.value));
  }
  return found;
}

void MethodPatterns::report_unmatched(const char* candidates, bool took_nothing) const {
  for (const Pattern& pattern : patterns_) {
    if (pattern.has_matched && !(took_nothing && pattern.is_taking_glob())) continue;
    std::fprintf(stderr,
                 "vm: %s=%s matched no method %s.\n"
                 "    A pattern covers the whole of package.Class.method; begin it with * to leave the package open.\n",
                 option_, printable(pattern.value).c_str(), candidates);
  }
}

}  // namespace vm
