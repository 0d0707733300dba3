#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "base/memory/memory.hpp"
#include "base/os/open_file.hpp"
#include "service/heap/gzip_blocks.hpp"

namespace vm {

// The file of a heap dump. It holds all the program's secrets, so only its user can read it. Unless keep() is called,
// it is removed again. Errors are std::runtime_error, with the bare cause.
class DumpFile {
 public:
  static constexpr size_t largest_block = megabyte;

  // Without `overwrites` the path must name nothing, not even a link.
  DumpFile(std::string path, bool overwrites, int gzip_level);
  DumpFile(const DumpFile&) = delete;
  DumpFile& operator=(const DumpFile&) = delete;
  ~DumpFile();

  void write(std::span<const uint8_t> block);
  // Returns the size.
  uint64_t keep();

 private:
  void take_over() const;

  std::string path_;
  std::optional<GzipBlocks> gzip_;
  OpenFile file_;
  uint64_t size_ = 0;
  bool is_kept_ = false;
};

}  // namespace vm
