#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace vm {

struct HeapDumpRequest {
  std::string path;
  bool live_only = true;  // It collects first.
  bool overwrites = false;
  int gzip_level = 0;                 // From 1 to 9, or 0 for a plain file.
  bool is_for_out_of_memory = false;  // The calling thread is shown as the one that throws the error.
};

// These are for a thread that is running in the VM. The world stands still until the file is complete.

// Writes the heap in HPROF 1.0.2 to a file that only this user can read, and returns the file's size.
// Throws std::runtime_error with the bare cause, such as "File exists". No part of a file is left then.
uint64_t dump_heap(const HeapDumpRequest& request);

// The same, but it tells how it goes in HotSpot's words, from "Dumping heap to" on. Each line has its newline.
void dump_heap_aloud(const HeapDumpRequest& request, const std::function<void(const std::string&)>& say);

}  // namespace vm
