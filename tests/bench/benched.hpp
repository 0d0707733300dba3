#pragma once

#include <string>

#include "support/process.hpp"
#include "support/scratch.hpp"

namespace vm::test {

inline constexpr int bytecodes_in_a_lap = 6;

inline std::string laps_class() { return in_build("tests/bench/Laps.class"); }
inline Command vm_bench() { return {in_build("tools/vm"), "bench"}; }
inline Command quick_bench() { return vm_bench() + Command{"--repeats=1", "--warm-up=0"}; }

}  // namespace vm::test
