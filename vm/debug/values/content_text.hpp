#pragma once

#include <string>

#include "trace/frame_values.hpp"

// Values by what they hold, without running Java code. Everything here is escaped already.
namespace vm::debugger {

// One line, such as `java.util.ArrayList#4 (3) [1, 2, 3]`.
std::string content_text(const TypedValue& value);
// The same for a value inside a collection, where a list is only `[1, 2, 3]`.
std::string inner_content_text(const TypedValue& value);
// What `print` shows: more of the content, then fields or elements. Each line has its newline.
std::string printed_lines(const TypedValue& value);
// The same with every object as a trace has it, and all its fields.
std::string raw_lines(const TypedValue& value);

}  // namespace vm::debugger
