#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace vm {

// Names all generated code in /tmp/perf-PID.map, where Linux perf looks. Throws std::runtime_error if it cannot.
void write_perf_map();
// Afterwards, for code that is made later.
void add_to_perf_map(std::span<const uint8_t> code, std::string_view name);

}  // namespace vm
