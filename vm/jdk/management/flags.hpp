#pragma once

#include <cstddef>

namespace vm {

// How many flags HotSpotDiagnosticMXBean can read.
size_t readable_flag_count();

}  // namespace vm
