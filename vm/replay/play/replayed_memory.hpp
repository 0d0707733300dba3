#pragma once

#include "jdk/binding/boundary.hpp"
#include "replay/play/script.hpp"
#include "runtime/shadow_memory.hpp"

namespace vm::replay {

// A replay's addresses are only numbers: Unsafe reaches no real memory through them.
class ReplayedMemory final : public OutsideMemory {
 public:
  explicit ReplayedMemory(Script& script) : script_(script) {}

  void read(uint64_t address, std::span<uint8_t> bytes) override;
  void write(uint64_t address, std::span<const uint8_t> bytes) override;
  uint64_t compare_and_exchange(uint64_t address, size_t size, uint64_t expected, uint64_t value) override;

 private:
  void update(uint64_t address, size_t size);
  void repeat_fault();

  Script& script_;
  ShadowMemory& shadow_ = ShadowMemory::get();
};

}  // namespace vm::replay
