#include "base/os/open_file.hpp"

#include <unistd.h>

namespace vm {

OpenFile::~OpenFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

// No signal cuts short a transfer with a regular file. Only its end does, or a full disk.

bool OpenFile::read_at(uint64_t offset, std::span<uint8_t> bytes) const {
  return pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset)) == std::ssize(bytes);
}

bool OpenFile::write_at(uint64_t offset, std::span<const uint8_t> bytes) const {
  return pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset)) == std::ssize(bytes);
}

}  // namespace vm
