#include "replay/explore/warm_up.hpp"

#include <malloc.h>

#include <cstdlib>
#include <cstring>
#include <vector>

#include "base/cache/record_coding.hpp"
#include "base/cache/startup_cache.hpp"
#include "loader/loader.hpp"

namespace vm::explore {
namespace {

struct RecordName {
  Digest shelf;
  uint64_t record;
};

ImageClasses& image_classes() { return Loader::get().boot_sources.image_classes; }

// A copy pays a page fault for each hole that malloc gives it, and fresh memory is dense. The smallest holes are used
// first, so they are all gone when a long row of blocks lies side by side.
void fill_holes_of_allocator() {
  constexpr size_t smallest_block = 3 * sizeof(void*);
  constexpr int long_row = 2048;
  constexpr int most_blocks = 1 << 20;
  static void* volatile latest;
  malloc_trim(0);
  for (int in_row = 0, count = 0; in_row < long_row && count < most_blocks; count++) {
    const auto before = reinterpret_cast<uintptr_t>(latest);
    latest = std::malloc(smallest_block);
    in_row = reinterpret_cast<uintptr_t>(latest) - before <= 2 * smallest_block ? in_row + 1 : 0;
  }
}

}  // namespace

void prepare_to_warm_up() {
  image_classes().finish();
  image_classes().list_misses();
  StartupCache::get().take_additions();
  fill_holes_of_allocator();
}

std::string repeatable_work() {
  RecordWriter out;
  out.word(image_classes().misses().size());
  for (const Symbol name : image_classes().misses()) out.text(name.view());
  for (const auto& [shelf, records] : StartupCache::get().take_additions()) {
    for (const auto& [record, bytes] : records) {
      const RecordName name{shelf, record};
      out.list(bytes_of(std::span(&name, 1)));
      out.list<uint8_t>(bytes);
    }
  }
  out.list<uint8_t>({});
  const std::vector<uint8_t> bytes = out.finish();
  return {bytes.begin(), bytes.end()};
}

void warm_up(std::string_view work) {
  if (work.empty()) return;
  RecordReader in(bytes_of(work));
  for (uint32_t left = in.word(); left != 0; left--) image_classes().parse_ahead(Symbol::of(in.text()));
  for (std::span<const uint8_t> stored; !(stored = in.list<uint8_t>()).empty();) {
    RecordName name{};
    std::memcpy(&name, stored.data(), sizeof name);
    const std::span<const uint8_t> bytes = in.list<uint8_t>();
    StartupCache::get().adopt(name.shelf, name.record, {bytes.begin(), bytes.end()});
  }
}

}  // namespace vm::explore
