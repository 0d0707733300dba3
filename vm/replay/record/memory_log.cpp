// A fault throws through the first three functions, so they have nothing to destroy.
#include "replay/record/memory_log.hpp"

#include <array>
#include <atomic>
#include <cstring>

#include "base/memory/memory_order.hpp"

namespace vm::replay {
namespace {

template <typename T>
uint64_t exchange_at(uint64_t address, uint64_t expected, uint64_t value) {
  auto found = static_cast<T>(expected);
  std::atomic_ref(*reinterpret_cast<T*>(address)).compare_exchange_strong(found, static_cast<T>(value));
  return found;
}

}  // namespace

void MemoryLog::read(uint64_t address, std::span<uint8_t> bytes) {
  ShadowMemory::for_each_page(address, bytes, [this](uint64_t at, std::span<uint8_t> part) {
    with_size(part.size(), [&](auto size) {
      copy_whole_values(part.data(), reinterpret_cast<const void*>(at), size);
      if (std::memcmp(part.data(), shadow_.at(at), size) != 0) add_difference(at, part);
    });
  });
}

void MemoryLog::write(uint64_t address, std::span<const uint8_t> bytes) {
  ShadowMemory::for_each_page(address, bytes, [this](uint64_t at, std::span<const uint8_t> part) {
    with_size(part.size(), [&](auto size) {
      copy_whole_values(reinterpret_cast<void*>(at), part.data(), size);
      std::memcpy(shadow_.at(at), part.data(), size);
    });
  });
}

uint64_t MemoryLog::compare_and_exchange(uint64_t address, size_t size, uint64_t expected, uint64_t value) {
  const uint64_t found =
      (size == sizeof(uint32_t) ? exchange_at<uint32_t> : exchange_at<uint64_t>)(address, expected, value);
  const std::span seen(reinterpret_cast<const uint8_t*>(&found), size);
  if (std::memcmp(seen.data(), shadow_.at(address), size) != 0) add_difference(address, seen);
  return shadow_.compare_and_exchange(address, size, expected, value);
}

// The bytes that follow are likely to be read next, so the rest of the line is logged too. It is in a page that was
// read.
[[gnu::noinline]] void MemoryLog::add_difference(uint64_t address, std::span<const uint8_t> seen) {
  constexpr size_t line = 128;
  std::array<uint8_t, ShadowMemory::page + line> fresh;
  const uint8_t* known = shadow_.at(address);
  size_t end = align_up(address + seen.size(), line) - address;
  std::memcpy(fresh.data(), seen.data(), seen.size());
  std::memcpy(fresh.data() + seen.size(), reinterpret_cast<const void*>(address + seen.size()), end - seen.size());
  size_t first = 0;
  while (seen.size() > ShadowMemory::widest_value && fresh[first] == known[first]) first++;
  while (fresh[end - 1] == known[end - 1]) end--;
  const std::span changed = std::span(fresh).subspan(first, end - first);
  std::memcpy(shadow_.at(address + first), changed.data(), changed.size());
  log_.add(EventKind::memory, Encoder().number(address + first), text_of(changed));
}

}  // namespace vm::replay
