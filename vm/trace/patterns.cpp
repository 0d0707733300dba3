#include "trace/patterns.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cstdio>

#include "base/printable.hpp"
#include "trace/names.hpp"

namespace vm {
namespace {

// A hidden class has a slash in its name, so names are rewritten as globs are.
std::string with_only_dots(std::string text) {
  for (size_t at = 0; (at = text.find("::", at)) != std::string::npos;) text.replace(at, 2, 1, '.');
  std::replace(text.begin(), text.end(), '/', '.');
  return text;
}

bool matches(const std::string& glob, const std::string& name) {
  return fnmatch(with_only_dots(glob).c_str(), with_only_dots(to_utf8(name)).c_str(), 0) == 0;
}

bool is_keyword(std::string_view value) { return value == "app" || value == "all"; }

}  // namespace

bool matches_class(const std::string& glob, const Klass& klass) { return matches(glob, klass.external_name()); }

bool matches_method(const std::string& glob, const Method& method) {
  return matches(glob, dotted_name(method)) || matches_class(glob, *method.holder());
}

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

void MethodPatterns::report_unmatched(const char* candidates) const {
  for (const Pattern& pattern : patterns_) {
    if (pattern.has_matched) continue;
    std::fprintf(stderr,
                 "vm: %s=%s matched no method %s.\n"
                 "    A pattern covers the whole of package.Class.method; begin it with * to leave the package open.\n",
                 option_, printable(pattern.value).c_str(), candidates);
  }
}

}  // namespace vm
