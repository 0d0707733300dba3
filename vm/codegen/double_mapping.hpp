#pragma once

#include <cstdint>
#include <span>

namespace vm {

// Maps executable memory over the reserved `pages`, and returns a writable view of the same memory. So code can be
// added while other code there runs, and no mapping is both writable and executable. Null if the system refuses.
uint8_t* map_twice(std::span<uint8_t> pages);

}  // namespace vm
