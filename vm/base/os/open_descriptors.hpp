#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

#include "base/os/open_file.hpp"

namespace vm {

// One of this process's file descriptors, and what a forked copy would have in common with it there.
struct OpenDescriptor {
  enum class Kind {
    input_file,  // Only the position.
    inert,       // Nothing: a device, a folder, or a socket that has no peer any more.
    live,        // What one writes, or takes out, shows to the other.
  };

  int number;
  Kind kind;
  off_t position;
};

// The first two throw std::runtime_error, with the cause, if /proc cannot be read.
std::vector<int> numbers_in_folder(const char* path);
std::vector<OpenDescriptor> open_descriptors();
// Gives an input file a position of its own. Throws std::runtime_error, with the cause.
void reopen(const OpenDescriptor& file);
// A path that leads to the open file, even if it has no name.
std::string path_of_descriptor(int number);

// A file in memory, which has no name and so cannot be left behind. Throws std::runtime_error, with the cause.
OpenFile new_memory_file();
// From `start` to the end.
std::string contents_of(const OpenFile& file, off_t start = 0);
off_t size_of(const OpenFile& file);
// At the descriptor's position. False unless all was written.
bool write_fully(int descriptor, std::string_view text);

}  // namespace vm
