#pragma once

#include <string>
#include <string_view>

namespace vm::debugger {

// A glob over package.Class.method, in which / and :: stand for dots, and whose beginning may be left out up to a dot.
// If it has no wildcard, a dot also stands for the $ of a nested class. Names are UTF-8, with dots or slashes.
class NamePattern {
 public:
  explicit NamePattern(std::string_view text);

  const std::string& text() const { return text_; }  // With only dots.
  bool is_glob() const { return is_glob_; }
  // The parts before and after the last dot. Without a dot, the first is empty.
  std::string qualifier() const;
  std::string last_word() const { return text_.substr(text_.rfind('.') + 1); }

  bool fits(std::string_view name) const;
  // A pattern that fits a class fits all of its methods.
  bool fits_method(std::string_view holder, std::string_view name) const;

 private:
  std::string text_;
  bool is_glob_;
};

}  // namespace vm::debugger
