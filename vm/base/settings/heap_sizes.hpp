#pragma once

#include <cstddef>

#include "base/settings/options.hpp"

namespace vm {

struct HeapSizes {
  size_t max;
  size_t initial;        // 0 leaves it to the heap.
  bool is_users_choice;  // Of `max`, by any flag.
};

// What the options ask for, by HotSpot's rules, where the process may use `memory` bytes.
HeapSizes heap_sizes_for(const Options& chosen, size_t memory);

}  // namespace vm
