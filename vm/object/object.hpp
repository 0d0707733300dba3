#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "base/memory/low_memory.hpp"

namespace vm {

class Klass;

// A reference, in the heap and in frames alike: the object's distance from the heap base, in 8-byte words.
enum class Ref : uint32_t { null };

inline constexpr uint32_t ref_shift = 3;
inline constexpr size_t object_alignment = size_t{1} << ref_shift;
inline constexpr size_t heap_reach = size_t{1} << (32 + ref_shift);

// One card for each 512 bytes. The table lies just below the heap base, so that one register finds both.
inline constexpr uint32_t card_shift = 9;
inline constexpr ptrdiff_t card_table_size = heap_reach >> card_shift;
inline constexpr uint8_t dirty_card = 1;

inline uint8_t* heap_base = nullptr;  // Set once, when the heap is made.

inline uint8_t* card_of(const void* address) {
  return heap_base - card_table_size + ((static_cast<const uint8_t*>(address) - heap_base) >> card_shift);
}

// The second word of the header.
struct Mark {
  static constexpr uint32_t locked = 1;
  static constexpr uint32_t has_monitor = 2;  // Threads wait for the lock or on the object.
  static constexpr uint32_t age_unit = 4;
  static constexpr uint32_t age_mask = 3 * age_unit;
  static constexpr uint32_t hash_shift = 4;  // A hash of 0 is none yet.
};

// An object in the heap. A pointer to one is stale after anything that can allocate, block or call Java: see Handle.
class Object {
 public:
  static constexpr uint32_t klass_offset = 0;
  static constexpr uint32_t mark_offset = 4;
  static constexpr uint32_t header_size = 8;
  static constexpr uint32_t length_offset = 8;
  static constexpr uint32_t elements_offset = 16;

  // `ref` is not null.
  static Object* at(Ref ref) { return reinterpret_cast<Object*>(heap_base + (static_cast<size_t>(ref) << ref_shift)); }
  Ref ref() const { return static_cast<Ref>((reinterpret_cast<const uint8_t*>(this) - heap_base) >> ref_shift); }

  Klass* klass() const { return from_low<Klass>(klass_); }
  std::atomic_ref<uint32_t> mark() { return std::atomic_ref(mark_); }
  uint8_t* bytes() { return reinterpret_cast<uint8_t*>(this); }

  // A reference that is written through this needs remember() too.
  template <typename T>
  T& field(size_t offset) {
    return *reinterpret_cast<T*>(bytes() + offset);
  }
  // It releases, as every store of a reference must: see interp/protocol/card_marks.cpp.
  void store_ref(size_t offset, Ref value) {
    std::atomic_ref(field<Ref>(offset)).store(value, std::memory_order_release);
    remember(offset);
  }
  // Tells the collector that references were written at an offset, or in a range of bytes.
  void remember(size_t offset) { *card_of(bytes() + offset) = dirty_card; }
  void remember(size_t offset, size_t size) {
    for (uint8_t *card = card_of(bytes() + offset), *last = card_of(bytes() + offset + size - 1); card <= last;
         card++) {
      *card = dirty_card;
    }
  }

  int32_t length() { return field<int32_t>(length_offset); }
  template <typename T>
  T* elements() {
    return &field<T>(elements_offset);
  }
  static size_t ref_element_offset(size_t index) { return elements_offset + index * sizeof(Ref); }

  size_t size();  // In bytes, aligned.

 private:
  LowAddress klass_;
  uint32_t mark_;
};

}  // namespace vm
