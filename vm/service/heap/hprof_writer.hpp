#pragma once

#include "service/heap/dump_file.hpp"

namespace vm {

// Stops the world, and writes its classes, threads, objects and roots. heap_dump.hpp explains the two flags.
void write_hprof(DumpFile& file, bool live_only, bool is_for_out_of_memory);

}  // namespace vm
