#pragma once

#include <cstddef>
#include <cstdint>

namespace vm {

// Makes the processor see instructions that were just written. Each architecture's ICache derives from it.
class AbstractICache {
 public:
  // Flushes `lines` cache lines from `address`, and returns `magic` to prove that it ran.
  using FlushStub = uint32_t (*)(const void* address, size_t lines, uint32_t magic);

  virtual ~AbstractICache() = default;

  // Generates the flush stub and installs it. The CodeCache calls this before there is any other code.
  virtual void initialize() = 0;

  void invalidate_word(const void* address) { invalidate_range(address, sizeof(uint32_t)); }
  void invalidate_range(const void* start, size_t size);

  FlushStub flush_stub() const { return stub_; }

 protected:
  explicit AbstractICache(size_t line_size) : line_size_(line_size) {}

  // The first range flushed must be the stub itself.
  void install(FlushStub stub) { stub_ = stub; }

 private:
  size_t line_size_;
  FlushStub stub_ = nullptr;
  bool flushed_itself_ = false;
};

}  // namespace vm
