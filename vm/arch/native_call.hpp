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

#ifdef __x86_64__
inline constexpr size_t integer_argument_registers = 6;
#else
inline constexpr size_t integer_argument_registers = 8;
#endif

// A method's 255, the JNIEnv and the class.
inline constexpr size_t max_native_arguments = 257;

// Calls a C function under the platform's convention. The bits above a narrow result are undefined.
uint64_t call_native(void* function, std::span<const NativeArgument> arguments, bool returns_floating);

}  // namespace vm
