#pragma once

#include "jdk/binding/boundary.hpp"
#include "replay/record/event_log.hpp"
#include "runtime/shadow_memory.hpp"

namespace vm::replay {

// Logs what Java code reads outside the heap, where that is not what it last saw there. So it does not matter who
// wrote it: a native, the kernel for a mapped file, or another process.
class MemoryLog final : public OutsideMemory {
 public:
  explicit MemoryLog(EventLog& log) : log_(log) {}

  void read(uint64_t address, std::span<uint8_t> bytes) override;
  void write(uint64_t address, std::span<const uint8_t> bytes) override;
  uint64_t compare_and_exchange(uint64_t address, size_t size, uint64_t expected, uint64_t value) override;
  void note_fault() override { log_.add(EventKind::memory_fault); }

 private:
  void add_difference(uint64_t address, std::span<const uint8_t> seen);

  EventLog& log_;
  ShadowMemory shadow_;
};

}  // namespace vm::replay
