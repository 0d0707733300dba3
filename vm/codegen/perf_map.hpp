#pragma once

namespace vm {

// Names all generated code in /tmp/perf-PID.map, where Linux perf looks. Throws std::runtime_error if it cannot.
void write_perf_map();

}  // namespace vm
