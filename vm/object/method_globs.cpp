#include "object/method_globs.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "base/format.hpp"
#include "classfile/instruction_text.hpp"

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

}  // namespace

std::string dotted_name(const Method& method) {
  return format("{}.{}", method.holder()->external_name(), method.name().view());
}

bool matches_class(const std::string& glob, const Klass& klass) { return matches(glob, klass.external_name()); }

bool matches_method(const std::string& glob, const Method& method) {
  return matches(glob, dotted_name(method)) || matches_class(glob, *method.holder());
}

}  // namespace vm
