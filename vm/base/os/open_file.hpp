#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace vm {

// Owns a file descriptor, or none if it was given a negative number.
class OpenFile {
 public:
  explicit OpenFile(int descriptor = -1) : descriptor_(descriptor) {}
  OpenFile(OpenFile&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  OpenFile& operator=(OpenFile other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~OpenFile();

  explicit operator bool() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }

  // Each is false unless all the bytes were moved.
  bool read_at(uint64_t offset, std::span<uint8_t> bytes) const;
  bool write_at(uint64_t offset, std::span<const uint8_t> bytes) const;

 private:
  int descriptor_;
};

}  // namespace vm
