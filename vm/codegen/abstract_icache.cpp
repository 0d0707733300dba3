#include "codegen/abstract_icache.hpp"

#include "base/fatal.hpp"
#include "base/memory/memory.hpp"

namespace vm {
namespace {

constexpr uint32_t flush_magic = 0xC0DE1E75;

}  // namespace

void AbstractICache::invalidate_range(const void* start, size_t size) {
  if (!flushed_itself_) {
    guarantee(start == reinterpret_cast<const void*>(stub_), "the flush stub's first use is not on itself");
    flushed_itself_ = true;
  }
  if (size == 0) return;
  const size_t into_line = reinterpret_cast<uintptr_t>(start) % line_size_;
  const size_t lines = align_up(into_line + size, line_size_) / line_size_;
  const uint32_t answer = stub_(static_cast<const uint8_t*>(start) - into_line, lines, flush_magic);
  guarantee(answer == flush_magic, "the flush stub did not return its magic number");
}

}  // namespace vm
