#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "classfile/class_file.hpp"

namespace vm {

// Says what the instruction at `bci` could not do and which expression was null (JEP 358).
// Empty if that instruction raises no NullPointerException of its own.
std::optional<std::string> null_pointer_message(const ClassFile& file, const MethodInfo& method, uint32_t bci);

}  // namespace vm
