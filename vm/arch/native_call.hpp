#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace vm {

// An integer or a pointer, or the bits of a float or a double. A narrow integer is extended to 32 bits.
struct NativeArgument {
  uint64_t bits;
  bool is_floating;
};

// The function's type says which half counts. The bits above a narrow result are undefined.
struct NativeResult {
  uint64_t integer;
  uint64_t floating;
};

// A method's 255, the JNIEnv and the class.
inline constexpr size_t max_native_arguments = 257;

// Calls a C function under the platform's convention.
NativeResult call_native(void* function, std::span<const NativeArgument> arguments);

}  // namespace vm
