#pragma once

#include <cstddef>
#include <cstdint>

// What the process inherits from `ulimit` and from whoever started it.
namespace vm {

inline constexpr size_t unlimited = SIZE_MAX;

// In bytes, as they were when first asked for. `ulimit -v` counts every mapping, and `ulimit -d` every private,
// writable one, whether it is touched or not.
size_t address_space_limit();
size_t data_limit();

// The largest heap that leaves the rest of the VM room under those two.
size_t heap_within_limits();

// Raises the soft limit on open files to the hard one, which programs written for HotSpot count on.
void allow_all_open_files();
// Otherwise the next file to be opened would take the place of a closed one, and receive the program's output.
void occupy_closed_standard_descriptors();

}  // namespace vm
