#pragma once

#include <cstddef>

namespace vm {

// Like memmove, for 4-byte words that other threads may be using. memmove may go byte by byte, and half of one
// reference with half of another would be a wild pointer.
void move_references(void* target, const void* source, size_t bytes);

}  // namespace vm
