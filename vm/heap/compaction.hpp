#pragma once

#include "heap/live_map.hpp"
#include "heap/spaces.hpp"
#include "heap/workers.hpp"

namespace vm {

// Slides the live objects of the old space down, and updates their references. The live words have been counted.
// The result is the same for any number of workers.
void compact_old_space(Spaces& spaces, const LiveMap& live, Workers& workers);

}  // namespace vm
