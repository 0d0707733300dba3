// The natives of jdk.internal.misc.Unsafe that read and write memory. None allocates, so they take bare Refs.
#include <algorithm>
#include <atomic>
#include <cstring>

#include "base/memory/memory_order.hpp"
#include "jdk/builtins/builtins.hpp"

namespace vm {
namespace {

// Without a base, the offset is an address.
uint8_t* address_of(Ref base, int64_t offset) {
  return base == Ref::null ? reinterpret_cast<uint8_t*>(offset) : Object::at(base)->bytes() + offset;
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
  std::memcpy(&value, address_of(base, offset), sizeof value);
  return static_cast<T>(value);
}

template <typename T>
void put(Ref /*self*/, Ref base, int64_t offset, T value) {
  // Every store of a reference releases.
  if (std::is_same_v<T, Ref>) std::atomic_thread_fence(std::memory_order_release);
  std::memcpy(address_of(base, offset), &value, sizeof value);
  note_store<T>(base, offset);
}

template <typename T>
T get_volatile(Ref /*self*/, Ref base, int64_t offset) {
  return static_cast<T>(atomic_at<T>(base, offset).load());
}

template <typename T>
void put_volatile(Ref /*self*/, Ref base, int64_t offset, T value) {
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

void set_memory(Ref /*self*/, Ref base, int64_t offset, int64_t size, int8_t value) {
  std::memset(address_of(base, offset), value, size);
}

void copy_memory(Ref /*self*/, Ref source, int64_t source_offset, Ref target, int64_t target_offset, int64_t size) {
  copy_whole_values(address_of(target, target_offset), address_of(source, source_offset), size);
}

void copy_swap_memory(Ref self, Ref source, int64_t source_offset, Ref target, int64_t target_offset, int64_t size,
                      int64_t element_size) {
  copy_memory(self, source, source_offset, target, target_offset, size);
  uint8_t* const first = address_of(target, target_offset);
  for (uint8_t* element = first; element < first + size; element += element_size) {
    std::reverse(element, element + element_size);
  }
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
