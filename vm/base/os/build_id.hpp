#pragma once

#include <cstdint>
#include <span>

namespace vm {

// The linker's hash of the library or program that holds this code. Empty if it has none.
std::span<const uint8_t> build_id();

}  // namespace vm
