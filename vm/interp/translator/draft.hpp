#pragma once

#include <cstdint>
#include <memory>

#include "interp/stream.hpp"

namespace vm {

// A draft is a first stream for code that may run only once: a plain instruction for each bytecode, written in one pass
// with no operations in between. It resolves nothing ahead, and charges no clock. Its start and each of its loops count
// `heat_threshold` runs before the next translation. Null for a method that needs the whole translator.
std::unique_ptr<Stream> draft(Method& method, int32_t heat_threshold);

}  // namespace vm
