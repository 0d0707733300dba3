#include "service/attach/counter_memory.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <new>
#include <string>

#include "base/digest.hpp"
#include "base/memory/memory.hpp"
#include "service/attach/counter_files.hpp"

namespace vm {
namespace {

// Half is left for the addresses of JMX agents.
constexpr size_t counter_memory_size = 8 * kilobyte;
constexpr size_t longest_counter_text = kilobyte;

struct CounterPrologue {
  std::array<uint8_t, 4> magic{0xca, 0xfe, 0xc0, 0xc0};
  uint8_t is_little_endian = std::endian::native == std::endian::little ? 1 : 0;
  uint8_t major_version = 2;
  uint8_t minor_version = 0;
  uint8_t is_accessible = 1;
  uint32_t used = sizeof(CounterPrologue);
  uint32_t overflow = 0;  // The bytes that did not fit.
  int64_t time_of_change = 0;
  uint32_t first_entry = sizeof(CounterPrologue);
  uint32_t entry_count = 0;
};

// The name and the value follow. The offsets are from the entry's start.
struct CounterEntry {
  uint32_t size;  // 0 ends the list.
  uint32_t name_offset = sizeof(CounterEntry);
  uint32_t array_length;
  char type;
  uint8_t is_supported;
  Counter::Units units;
  uint8_t variability = 1;  // A constant.
  uint32_t value_offset;
};

static_assert(sizeof(CounterPrologue) == 32 && sizeof(CounterEntry) == 20);

}  // namespace

CounterMemory::CounterMemory() : unshared_(counter_memory_size), bytes_(unshared_) {
  new (bytes_.data()) CounterPrologue();
}

std::span<uint8_t> CounterMemory::add(const Counter& counter) {
  const std::lock_guard lock(mutex_);
  auto& prologue = *reinterpret_cast<CounterPrologue*>(bytes_.data());
  const size_t value_offset = align_up(sizeof(CounterEntry) + counter.name.size() + 1, sizeof(int64_t));
  const size_t size = align_up(value_offset + counter.value.size(), sizeof(int64_t));
  if (prologue.used + size > bytes_.size()) {
    prologue.overflow += size;
    return {};
  }
  uint8_t* start = &bytes_[prologue.used];
  const bool is_string = counter.units == Counter::Units::string;
  auto* entry = new (start)
      CounterEntry{.size = 0,
                   .array_length = static_cast<uint32_t>(is_string ? counter.value.size() : 0),
                   .type = is_string ? 'B' : 'J',
                   .is_supported = counter.name.starts_with("java.") || counter.name.starts_with("com.sun."),
                   .units = counter.units,
                   .value_offset = static_cast<uint32_t>(value_offset)};
  std::ranges::copy(counter.name, start + sizeof(CounterEntry));
  std::ranges::copy(counter.value, start + value_offset);
  // Readers take no lock, so the entry appears only when it is complete.
  std::atomic_ref(entry->size).store(size);
  std::atomic_ref(prologue.used) += size;
  std::atomic_ref(prologue.entry_count)++;
  return {start + value_offset, counter.value.size()};
}

void CounterMemory::add_text(std::string_view name, std::string_view text) {
  add({name, Counter::Units::string, bytes_of(std::string(text.substr(0, longest_counter_text)) + '\0')});
}

void CounterMemory::share(std::string_view temporary_folder) {
  const std::lock_guard lock(mutex_);
  if (const std::span<uint8_t> mapped = create_counter_file(temporary_folder, bytes_, path_); !mapped.empty())
    bytes_ = mapped;
}

}  // namespace vm
