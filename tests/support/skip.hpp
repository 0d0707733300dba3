// Catch2 version 2 cannot skip a case: one that returns early has passed. These print a line instead, which .ci/run
// lists and counts.
//
//   if (is_product) return skip(no_tracer);
#pragma once

#include <catch2/catch.hpp>
#include <iostream>
#include <string_view>

namespace vm::test {

inline constexpr std::string_view no_tracer = "a product build has no tracer";
inline constexpr std::string_view no_compiler = "there is no compiler for this machine";
inline constexpr std::string_view not_emulated = "it needs what the emulator lacks";

// The running case checks nothing here. Call this before any GENERATE, so that the case counts once.
inline void skip(std::string_view reason) {
  std::cout << "skipped: " << Catch::getResultCapture().getCurrentTestName() << ": " << reason << '\n';
}

// The running case leaves out some of its checks. It passes or fails by the others.
inline void skip_part(std::string_view reason) {
  std::cout << "skipped in part: " << Catch::getResultCapture().getCurrentTestName() << ": " << reason << '\n';
}

}  // namespace vm::test
