#include "replay/play/replayed_memory.hpp"

#include <cstring>

#include "jdk/signals/mapped_memory_faults.hpp"

namespace vm::replay {

void ReplayedMemory::repeat_fault() {
  if (!script_.is_at(EventKind::memory_fault)) return;
  script_.take(EventKind::memory_fault);
  throw_memory_fault();
}

// One bytecode may read many pages, so an event is for the read in which its first byte lies.
void ReplayedMemory::update(uint64_t address, size_t size) {
  if (!script_.is_at(EventKind::memory)) return repeat_fault();
  script_.decoding([&] {
    Decoder fields = script_.next().fields();
    const uint64_t first = fields.number();
    if (first - address >= size) return;
    if (fields.size() > ShadowMemory::page) Decoder::reject();
    fields.rest().copy(reinterpret_cast<char*>(shadow_.at(first)), ShadowMemory::page);
    script_.take(EventKind::memory);
  });
}

void ReplayedMemory::read(uint64_t address, std::span<uint8_t> bytes) {
  ShadowMemory::for_each_page(address, bytes, [this](uint64_t at, std::span<uint8_t> part) {
    update(at, part.size());
    with_size(part.size(), [&](auto size) { std::memcpy(part.data(), shadow_.at(at), size); });
  });
}

void ReplayedMemory::write(uint64_t address, std::span<const uint8_t> bytes) {
  repeat_fault();
  ShadowMemory::for_each_page(address, bytes, [this](uint64_t at, std::span<const uint8_t> part) {
    with_size(part.size(), [&](auto size) { std::memcpy(shadow_.at(at), part.data(), size); });
  });
}

uint64_t ReplayedMemory::compare_and_exchange(uint64_t address, size_t size, uint64_t expected, uint64_t value) {
  update(address, size);
  return shadow_.compare_and_exchange(address, size, expected, value);
}

}  // namespace vm::replay
