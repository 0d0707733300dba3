#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>

#include "base/os/open_file.hpp"

namespace vm {

// The blocks of a file that were read last. A boot reads a thousand small records, most of them near an earlier one,
// and a system call costs more than copying a block does.
class RecentBlocks {
 public:
  // Like OpenFile::read_at, for bytes that no longer change. Any thread may call it, and none waits.
  bool read_at(const OpenFile& file, uint64_t offset, std::span<uint8_t> bytes);

 private:
  static constexpr size_t block_size = 4096;
  static constexpr size_t slot_count = 64;
  using Block = std::array<uint8_t, block_size>;

  // Null for the file's last block, unless that is whole.
  const Block* block_at(const OpenFile& file, uint64_t start);

  std::mutex mutex_;
  std::array<uint64_t, slot_count> ends_{};  // Where in the file each slot's block ends, or 0.
  std::unique_ptr<std::array<Block, slot_count>> blocks_ =
      std::make_unique_for_overwrite<std::array<Block, slot_count>>();
};

}  // namespace vm
