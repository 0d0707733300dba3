#pragma once

#include <unistd.h>

#include <string>

namespace vm {

// Replaces each %p, so that the processes of one build do not write over each other's files.
inline std::string with_process_id(std::string path) {
  for (size_t at = 0; (at = path.find("%p", at)) != std::string::npos;) path.replace(at, 2, std::to_string(getpid()));
  return path;
}

}  // namespace vm
