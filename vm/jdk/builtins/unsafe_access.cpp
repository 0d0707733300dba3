// The natives of jdk.internal.misc.Unsafe that read and write memory. None allocates, so they take bare Refs.
#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <span>

#include "base/memory/memory_order.hpp"
#include "jdk/binding/boundary.hpp"
#include "jdk/builtins/builtins.hpp"

namespace vm {
namespace {

// Without a base, the offset is an address.
uint8_t* address_of(Ref base, int64_t offset) {
  return base == Ref::null ? reinterpret_cast<uint8_t*>(offset) : Object::at(base)->bytes() + offset;
}

bool is_logged(Ref base) { return base == Ref::null && OutsideMemory::exists(); }

template <typename T>
std::span<uint8_t> bytes_in(T& value) {
  return {reinterpret_cast<uint8_t*>(&value), sizeof value};
}

// A boolean is stored as a byte, which other code may have set to anything.
template <typename T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>;

template <typename T>
std::atomic_ref<Stored<T>> atomic_at(Ref base, int64_t offset) {
  return std::atomic_ref(*reinterpret_cast<Stored<T>*>(address_of(base, offset)));
}

template <typename T>
void note_store(Ref base, int64_t offset) {
  if (std::is_same_v<T, Ref> && base != Ref::null) Object::at(base)->remember(offset);
}

// The plain forms may be unaligned.
template <typename T>
T get(Ref /*self*/, Ref base, int64_t offset) {
  Stored<T> value;
  if (is_logged(base)) {
    OutsideMemory::get().read(offset, bytes_in(value));
  } else {
    std::memcpy(&value, address_of(base, offset), sizeof value);
  }
  return static_cast<T>(value);
}

template <typename T>
void put(Ref /*self*/, Ref base, int64_t offset, T value) {
  if (is_logged(base)) return OutsideMemory::get().write(offset, bytes_in(value));
  // Every store of a reference releases.
  if (std::is_same_v<T, Ref>) std::atomic_thread_fence(std::memory_order_release);
  std::memcpy(address_of(base, offset), &value, sizeof value);
  note_store<T>(base, offset);
}

template <typename T>
T get_volatile(Ref self, Ref base, int64_t offset) {
  if (!is_logged(base)) return static_cast<T>(atomic_at<T>(base, offset).load());
  const T value = get<T>(self, base, offset);
  std::atomic_thread_fence(std::memory_order_acquire);
  return value;
}

template <typename T>
void put_volatile(Ref self, Ref base, int64_t offset, T value) {
  if (is_logged(base)) {
    std::atomic_thread_fence(std::memory_order_release);
    put(self, base, offset, value);
    return std::atomic_thread_fence(std::memory_order_seq_cst);
  }
  atomic_at<T>(base, offset).store(value);
  note_store<T>(base, offset);
}

// As putfield does, this keeps the lowest bit.
template <auto put_byte>
void put_boolean(Ref self, Ref base, int64_t offset, int32_t value) {
  put_byte(self, base, offset, static_cast<int8_t>(value & 1));
}

template <typename T>
T compare_and_exchange(Ref /*self*/, Ref base, int64_t offset, T expected, T value) {
  if (is_logged(base)) {
    return from_slot<T>(
        OutsideMemory::get().compare_and_exchange(offset, sizeof(T), to_slot(expected), to_slot(value)));
  }
  if (atomic_at<T>(base, offset).compare_exchange_strong(expected, value)) note_store<T>(base, offset);
  return expected;
}

template <typename T>
bool compare_and_set(Ref self, Ref base, int64_t offset, T expected, T value) {
  return compare_and_exchange(self, base, offset, expected, value) == expected;
}

template <std::memory_order order>
void fence() {
  std::atomic_thread_fence(order);
}

// What a recording sees of a bulk operation passes through a buffer of this size.
using Piece = std::array<uint8_t, 4096>;

template <typename T, T (*swapped)(T)>
void swap_each(std::span<uint8_t> bytes) {
  for (size_t at = 0; at + sizeof(T) <= bytes.size(); at += sizeof(T)) {
    T element;
    std::memcpy(&element, &bytes[at], sizeof element);
    element = swapped(element);
    std::memcpy(&bytes[at], &element, sizeof element);
  }
}

uint16_t swapped_short(uint16_t value) { return __builtin_bswap16(value); }
uint32_t swapped_int(uint32_t value) { return __builtin_bswap32(value); }
uint64_t swapped_long(uint64_t value) { return __builtin_bswap64(value); }

void swap_elements(std::span<uint8_t> bytes, int64_t element_size) {
  if (element_size == 2) swap_each<uint16_t, swapped_short>(bytes);
  if (element_size == 4) swap_each<uint32_t, swapped_int>(bytes);
  if (element_size == 8) swap_each<uint64_t, swapped_long>(bytes);
}

void set_memory(Ref /*self*/, Ref base, int64_t offset, int64_t size, int8_t value) {
  if (!is_logged(base)) return static_cast<void>(std::memset(address_of(base, offset), value, size));
  Piece piece;
  std::memset(piece.data(), value, std::min<size_t>(size, piece.size()));
  for (int64_t done = 0; done < size; done += std::ssize(piece)) {
    OutsideMemory::get().write(offset + done, std::span(piece).first(std::min(size - done, std::ssize(piece))));
  }
}

void copy_swap_memory(Ref /*self*/, Ref source, int64_t source_offset, Ref target, int64_t target_offset, int64_t size,
                      int64_t element_size) {
  if (!is_logged(source) && !is_logged(target)) {
    copy_whole_values(address_of(target, target_offset), address_of(source, source_offset), size);
    return swap_elements({address_of(target, target_offset), static_cast<size_t>(size)}, element_size);
  }
  const bool goes_down = source == target && target_offset > source_offset && target_offset - source_offset < size;
  Piece buffer;
  for (int64_t done = 0; done < size; done += std::ssize(buffer)) {
    const std::span piece = std::span(buffer).first(std::min(size - done, std::ssize(buffer)));
    const int64_t at = goes_down ? size - done - std::ssize(piece) : done;
    if (is_logged(source)) {
      OutsideMemory::get().read(source_offset + at, piece);
    } else {
      std::memcpy(piece.data(), address_of(source, source_offset + at), piece.size());
    }
    swap_elements(piece, element_size);
    if (is_logged(target)) {
      OutsideMemory::get().write(target_offset + at, piece);
    } else {
      std::memcpy(address_of(target, target_offset + at), piece.data(), piece.size());
    }
  }
}

void copy_memory(Ref self, Ref source, int64_t source_offset, Ref target, int64_t target_offset, int64_t size) {
  if (OutsideMemory::exists()) return copy_swap_memory(self, source, source_offset, target, target_offset, size, 1);
  copy_whole_values(address_of(target, target_offset), address_of(source, source_offset), size);
}

// Of each name, only the form with a base is native.
constexpr Builtin access_table[] = {
    unsafe_native("getBoolean", builtin<get<bool>>),
    unsafe_native("getByte", builtin<get<int8_t>>),
    unsafe_native("getChar", builtin<get<char16_t>>),
    unsafe_native("getShort", builtin<get<int16_t>>),
    unsafe_native("getInt", builtin<get<int32_t>>),
    unsafe_native("getLong", builtin<get<int64_t>>),
    unsafe_native("getFloat", builtin<get<float>>),
    unsafe_native("getDouble", builtin<get<double>>),
    unsafe_native("getReference", builtin<get<Ref>>),

    unsafe_native("putBoolean", builtin<put_boolean<put<int8_t>>>),
    unsafe_native("putByte", builtin<put<int8_t>>),
    unsafe_native("putChar", builtin<put<char16_t>>),
    unsafe_native("putShort", builtin<put<int16_t>>),
    unsafe_native("putInt", builtin<put<int32_t>>),
    unsafe_native("putLong", builtin<put<int64_t>>),
    unsafe_native("putFloat", builtin<put<float>>),
    unsafe_native("putDouble", builtin<put<double>>),
    unsafe_native("putReference", builtin<put<Ref>>),

    unsafe_native("getBooleanVolatile", builtin<get_volatile<bool>>),
    unsafe_native("getByteVolatile", builtin<get_volatile<int8_t>>),
    unsafe_native("getCharVolatile", builtin<get_volatile<char16_t>>),
    unsafe_native("getShortVolatile", builtin<get_volatile<int16_t>>),
    unsafe_native("getIntVolatile", builtin<get_volatile<int32_t>>),
    unsafe_native("getLongVolatile", builtin<get_volatile<int64_t>>),
    unsafe_native("getFloatVolatile", builtin<get_volatile<float>>),
    unsafe_native("getDoubleVolatile", builtin<get_volatile<double>>),
    unsafe_native("getReferenceVolatile", builtin<get_volatile<Ref>>),

    unsafe_native("putBooleanVolatile", builtin<put_boolean<put_volatile<int8_t>>>),
    unsafe_native("putByteVolatile", builtin<put_volatile<int8_t>>),
    unsafe_native("putCharVolatile", builtin<put_volatile<char16_t>>),
    unsafe_native("putShortVolatile", builtin<put_volatile<int16_t>>),
    unsafe_native("putIntVolatile", builtin<put_volatile<int32_t>>),
    unsafe_native("putLongVolatile", builtin<put_volatile<int64_t>>),
    unsafe_native("putFloatVolatile", builtin<put_volatile<float>>),
    unsafe_native("putDoubleVolatile", builtin<put_volatile<double>>),
    unsafe_native("putReferenceVolatile", builtin<put_volatile<Ref>>),

    unsafe_native("compareAndSetInt", builtin<compare_and_set<int32_t>>),
    unsafe_native("compareAndSetLong", builtin<compare_and_set<int64_t>>),
    unsafe_native("compareAndSetReference", builtin<compare_and_set<Ref>>),
    unsafe_native("compareAndExchangeInt", builtin<compare_and_exchange<int32_t>>),
    unsafe_native("compareAndExchangeLong", builtin<compare_and_exchange<int64_t>>),
    unsafe_native("compareAndExchangeReference", builtin<compare_and_exchange<Ref>>),

    unsafe_native("loadFence", builtin<fence<std::memory_order_acquire>>),
    unsafe_native("storeFence", builtin<fence<std::memory_order_release>>),
    unsafe_native("fullFence", builtin<fence<std::memory_order_seq_cst>>),

    unsafe_native("setMemory0", builtin<set_memory>),
    unsafe_native("copyMemory0", builtin<copy_memory>),
    unsafe_native("copySwapMemory0", builtin<copy_swap_memory>),
};

}  // namespace

std::span<const Builtin> unsafe_access_builtins() { return access_table; }

}  // namespace vm
