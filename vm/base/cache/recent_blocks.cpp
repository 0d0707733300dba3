#include "base/cache/recent_blocks.hpp"

#include <algorithm>

namespace vm {

const RecentBlocks::Block* RecentBlocks::block_at(const OpenFile& file, uint64_t start) {
  const size_t slot = start / block_size % slot_count;
  Block& block = (*blocks_)[slot];
  if (ends_[slot] != start + block_size) ends_[slot] = file.read_at(start, block) ? start + block_size : 0;
  return ends_[slot] != 0 ? &block : nullptr;
}

bool RecentBlocks::read_at(const OpenFile& file, uint64_t offset, std::span<uint8_t> bytes) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  while (lock && !bytes.empty() && bytes.size() <= block_size) {
    const size_t skipped = offset % block_size;
    const Block* block = block_at(file, offset - skipped);
    if (block == nullptr) break;
    const size_t count = std::min(bytes.size(), block_size - skipped);
    std::copy_n(block->begin() + skipped, count, bytes.begin());
    offset += count;
    bytes = bytes.subspan(count);
  }
  return bytes.empty() || file.read_at(offset, bytes);
}

}  // namespace vm
