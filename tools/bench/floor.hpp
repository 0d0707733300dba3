#pragma once

#include "statistics.hpp"

namespace vm::bench {

// Nanoseconds for a dispatch to a codelet that does nothing else, and that the processor predicts.
Samples measure_floor(int repeats);

}  // namespace vm::bench
