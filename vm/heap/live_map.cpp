#include "heap/live_map.hpp"

#include <numeric>
#include <vector>

namespace vm {

// A prefix sum in two passes: each block's total, and then the sums within it.
void LiveMap::count_live_words(Workers& workers) {
  const size_t block_size = Workers::grain(32 * 1024, 256);
  std::vector<uint32_t> totals((bits_.size() + block_size - 1) / block_size);
  const auto count_block = [&](size_t block, uint32_t total, auto note) {
    for (size_t i = block * block_size, end = std::min(i + block_size, bits_.size()); i < end; i++) {
      note(i, total);
      total += count_ones(bits_[i]);
    }
    return total;
  };
  workers.for_each_index(totals.size(), 1,
                         [&](size_t block) { totals[block] = count_block(block, 0, [](size_t, uint32_t) {}); });
  std::exclusive_scan(totals.begin(), totals.end(), totals.begin(), uint32_t{0});
  live_before_ = ScratchArray<uint32_t>(bits_.size());
  workers.for_each_index(totals.size(), 1, [&](size_t block) {
    count_block(block, totals[block], [this](size_t i, uint32_t total) { live_before_[i] = total; });
  });
  const size_t begin = first_word_ << ref_shift;
  unmoved_words_ = (next_dead(begin, begin + (bits_.size() * 64 << ref_shift)) - begin) >> ref_shift;
}

}  // namespace vm
