#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/os/open_file.hpp"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

// A recording's file: a line that gives the format's version, and then one zstd stream in checksummed chunks. Each
// chunk can be decompressed without the next, so a file that is cut anywhere is good up to its last whole one.
namespace vm::replay {

inline constexpr int format_version = 1;

class ChunkWriter {
 public:
  // Throws std::bad_alloc.
  explicit ChunkWriter(OpenFile file);

  // Each returns 0 or an errno.
  int write(std::string_view bytes);
  // Copies what has been written to that file, and goes on there. The first file must be one that can be read.
  int move_to(OpenFile other);

  const OpenFile& file() const { return file_; }

 private:
  struct Free {
    void operator()(ZSTD_CCtx_s* context) const;
  };

  OpenFile file_;
  std::unique_ptr<ZSTD_CCtx_s, Free> context_;
  std::string chunk_;
  uint32_t chunks_ = 0;
  uint64_t size_ = 0;
};

class ChunkReader {
 public:
  // Both throw BadRecording.
  explicit ChunkReader(OpenFile file);
  // Appends some more of the stream. False at the end of the file, or of its last whole chunk. It can be
  // called again once the file has grown.
  bool read(std::string& bytes);

  uint64_t offset() const { return offset_; }
  const OpenFile& file() const { return file_; }

 private:
  struct Free {
    void operator()(ZSTD_DCtx_s* context) const;
  };

  // False unless that much of the next chunk is there.
  bool take_in(size_t size);
  bool read_chunk();

  OpenFile file_;
  std::unique_ptr<ZSTD_DCtx_s, Free> context_;
  std::string incoming_;
  std::string chunk_;
  size_t used_ = 0;        // Of the chunk.
  bool has_more_ = false;  // The last call filled its buffer.
  uint32_t chunks_ = 0;
  uint64_t offset_ = 0;
};

}  // namespace vm::replay
