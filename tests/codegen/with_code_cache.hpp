#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "base/memory/memory.hpp"
#include "codegen/code_cache.hpp"

namespace vm::test {

// The machine's ICache lies in a higher layer. This one flushes through the C++ runtime, and notes what it flushed.
class NotingICache final : public AbstractICache {
 public:
  static constexpr size_t line = 64;
  static inline std::span<const uint8_t> last_flushed;

  NotingICache() : AbstractICache(line) {}

  void initialize() override {
    install(flush);
    invalidate_range(reinterpret_cast<const void*>(flush), 0);
  }

 private:
  static uint32_t flush(const void* address, size_t lines, uint32_t magic) {
    last_flushed = {static_cast<const uint8_t*>(address), lines * line};
    char* start = static_cast<char*>(const_cast<void*>(address));
    __builtin___clear_cache(start, start + lines * line);
    return magic;
  }
};

struct WithCodeCache {
  static constexpr size_t heap_size = 64 * kilobyte;

  CodeCache cache{std::make_unique<NotingICache>(), heap_size};
};

}  // namespace vm::test
