#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "bytecode/basic_type.hpp"
#include "bytecode/method_descriptor.hpp"

namespace vm {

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
