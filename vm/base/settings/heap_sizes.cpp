#include "base/settings/heap_sizes.hpp"

#include <algorithm>

namespace vm {
namespace {

// Only a machine that is too small for this gets less, whatever MaxRAMPercentage says.
constexpr size_t modest_heap = 96 * megabyte * 13 / 10;
constexpr size_t heap_granule = 2 * megabyte;

size_t share_of(size_t memory, double percentage) {
  return static_cast<size_t>(std::min(static_cast<double>(memory) * percentage / 100, 0x1p62));
}

size_t ergonomic_max(const HeapErgonomics& rules, size_t memory) {
  const size_t on_small_machine = share_of(memory, rules.min_ram_percentage);
  const size_t size = on_small_machine < modest_heap
                          ? on_small_machine
                          : std::max(share_of(memory, rules.max_ram_percentage), modest_heap);
  return align_up(rules.size_limit != 0 ? std::min(size, rules.size_limit) : size, heap_granule);
}

}  // namespace

HeapSizes heap_sizes_for(const Options& chosen, size_t memory) {
  const HeapErgonomics& rules = chosen.ergonomics;
  if (rules.max_ram != 0) memory = rules.max_ram;
  const size_t least = std::max(chosen.initial_heap, rules.min_heap);
  const size_t max = chosen.max_heap != 0 ? chosen.max_heap : std::max(ergonomic_max(rules, memory), least);
  const size_t initial = chosen.initial_heap != 0 ? 0 : std::min(share_of(memory, rules.initial_ram_percentage), max);
  const bool has_own_share = rules.max_ram != 0 || rules.max_ram_percentage != HeapErgonomics().max_ram_percentage;
  return {max, std::max(initial, least), chosen.max_heap != 0 || least == max || has_own_share};
}

}  // namespace vm
