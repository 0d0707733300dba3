#pragma once

#include <string>
#include <string_view>

#include "classfile/instruction_text.hpp"
#include "object/method_globs.hpp"
#include "runtime/frame_names.hpp"

// What the analyses call things. Names are modified UTF-8, to be passed through escaped() or json_string().
namespace vm {

std::string internal_name(const Method& method);  // "a/b/Tour.factorial(I)I"
std::string source_name(const Klass& klass);      // "a.b.Tour", "int[]"

// With its quotes, in ASCII.
std::string json_string(std::string_view modified_utf8);

}  // namespace vm
