#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <span>

#include "base/memory/memory.hpp"
#include "codegen/code_buffer.hpp"

namespace vm {

// Low memory for code that comes and goes while other code in it runs. The first add() maps it twice.
class CodeHeap {
 public:
  explicit CodeHeap(size_t capacity) : capacity_(capacity) {}
  ~CodeHeap();

  // Fills in the blob, which keeps its name and must stay where it is. False if there is no room.
  bool add(CodeBuffer& buffer, CodeBlob& blob);
  void release(std::span<const uint8_t> code);
  // Null for an address outside the heap's code. Takes no lock.
  CodeBlob* blob_at(const void* address) const;
  // The same byte in the writable mapping.
  uint8_t* writable_view_of(const uint8_t* code) const { return writable_ + (code - executable_); }
  // In a forked process whose other threads are stopped: stops sharing the memory. False if the system refuses.
  bool unshare();

 private:
  void map();
  CodeBlob** owner_of(size_t offset) const;

  const size_t capacity_;
  std::mutex mutex_;
  bool has_tried_mapping_ = false;
  uint8_t* writable_ = nullptr;
  const uint8_t* executable_ = nullptr;
  std::atomic<size_t> size_ = 0;   // 0 until it is mapped.
  Mapping owners_;                 // The blob of each granule.
  std::map<size_t, size_t> gaps_;  // Their sizes, by offset.
};

}  // namespace vm
