#pragma once

#include <string>
#include <vector>

#include "trace/frame_values.hpp"

// Values as docs/trace-formats.md describes them. Everything here is escaped already.
namespace vm {

std::string value_text(const TypedValue& value);               // 5L, "text", int[2]#3{1, 2}, a.b.Tour#1
std::string local_name(const TypedValue& value);               // Its slot's number if it has no name.
std::string list_text(const std::vector<TypedValue>& values);  // [1, 2] or [n=1, 3=null]
std::string exception_text(Ref exception);
std::string long_string_text(Ref string, size_t most_characters);
const char* type_name(const TypedValue& value);

std::string list_json(const std::vector<TypedValue>& values);
std::string exception_json(Ref exception);

}  // namespace vm
