#pragma once

#include <cstdint>
#include <string>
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

// "Ljava/lang/String;" gives "java/lang/String"; an array's descriptor is its name.
std::string_view class_name_of_descriptor(std::string_view descriptor);
// "[Ljava/lang/String;" gives "java.lang.String[]", and "I" gives "int".
std::string source_name_of_descriptor(std::string_view descriptor);
// The same for a class or array name: "java/lang/String" gives "java.lang.String".
std::string source_name_of_class(std::string_view name);
// "java/lang/String" gives "java/lang"; the unnamed package is empty.
std::string_view package_of(std::string_view class_name);
std::string with_dots(std::string_view name);
std::string with_slashes(std::string_view name);

// Whether a class or array name, with slashes, may stand in a class file (JVMS 4.2.1, 4.4.1).
bool is_legal_class_name(std::string_view name);
bool is_legal_field_name(std::string_view name);
bool is_legal_method_name(std::string_view name);
bool is_legal_field_descriptor(std::string_view descriptor);
bool is_legal_method_descriptor(std::string_view descriptor);

}  // namespace vm
