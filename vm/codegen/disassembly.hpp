#pragma once

#include <span>
#include <string>

#include "codegen/code_blob.hpp"

namespace vm {

// A line for each instruction of that part of the blob, with its comments. Both throw std::runtime_error if the
// disassembler cannot be loaded.
std::string disassemble_code(const CodeBlob& blob, std::span<const uint8_t> code);
// Every section, under the blob's name.
std::string disassemble_blob(const CodeBlob& blob);

}  // namespace vm
