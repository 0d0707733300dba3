#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "bytecode/basic_type.hpp"

namespace vm {

// A well-formed method descriptor, taken apart without allocating.
class MethodDescriptor {
 public:
  explicit MethodDescriptor(std::string_view text) : text_(text) {}

  // Calls `visit` with each parameter's field descriptor, and returns the result's descriptor.
  template <typename Visit>
  std::string_view for_each_parameter(Visit visit) const {
    size_t start = 1;
    while (text_[start] != ')') {
      size_t last = start;
      while (text_[last] == '[') last++;
      if (text_[last] == 'L') last = text_.find(';', last);
      visit(text_.substr(start, last + 1 - start));
      start = last + 1;
    }
    return text_.substr(start + 1);
  }

  std::vector<std::string_view> parameters() const;
  std::string_view result() const;
  BasicType result_type() const { return basic_type_of(result()[0]); }
  uint32_t parameter_slots() const;  // Without a receiver.

 private:
  std::string_view text_;
};

}  // namespace vm
