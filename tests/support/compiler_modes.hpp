#pragma once

#include "support/process.hpp"

namespace vm::test {

#ifdef __x86_64__
inline constexpr bool has_compiler = true;
#else
inline constexpr bool has_compiler = false;
#endif

// Compiles before anything is resolved or profiled, so the code has every path and many traps.
inline Command compiling_at_once() { return {"-Xcomp", "--check-graphs"}; }

// Compiles after a few profiled calls, at the same place in every run.
inline Command compiling_soon(int calls) {
  return {"-Xmixed", "-Xbatch", "--compile-after=" + std::to_string(calls), "--check-graphs"};
}

// With a clock, compiled code has one register fewer, and moves the Java frame at each call.
inline Command compiling_with_clock(int calls) { return compiling_soon(calls) + Command{"--deterministic"}; }

}  // namespace vm::test
