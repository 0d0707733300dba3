#include "debug/places/name_pattern.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "classfile/descriptor.hpp"

namespace vm::debugger {

NamePattern::NamePattern(std::string_view text)
    : text_(with_dots(text)), is_glob_(text.find_first_of("*?[\\") != std::string_view::npos) {
  for (size_t at = 0; (at = text_.find("::", at)) != std::string::npos;) text_.replace(at, 2, 1, '.');
}

std::string NamePattern::qualifier() const {
  const size_t dot = text_.rfind('.');
  return dot == std::string::npos ? "" : text_.substr(0, dot);
}

bool NamePattern::fits(std::string_view name) const {
  if (is_glob_) {
    const std::string dotted = with_dots(name);
    return fnmatch(text_.c_str(), dotted.c_str(), 0) == 0 || fnmatch(("*." + text_).c_str(), dotted.c_str(), 0) == 0;
  }
  if (text_.empty() || name.size() < text_.size()) return false;
  const auto stands_for = [](char typed, char letter) {
    return typed == letter || (typed == '.' && (letter == '/' || letter == '$'));
  };
  const size_t start = name.size() - text_.size();
  return (start == 0 || stands_for('.', name[start - 1])) && std::ranges::equal(text_, name.substr(start), stands_for);
}

bool NamePattern::fits_method(std::string_view holder, std::string_view name) const {
  if (fits(holder)) return true;
  // A $ in a method's name, as in access$run, divides nothing.
  if (!is_glob_ && std::string_view(text_).substr(text_.rfind('.') + 1) != name) return false;
  return fits(std::string(holder).append(".").append(name));
}

}  // namespace vm::debugger
