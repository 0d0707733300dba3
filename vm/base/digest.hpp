#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

namespace vm {

// A quick 64-bit hash, which is the same in every run. It finds damage, but is not made to withstand forgery.
uint64_t checksum_of(std::span<const uint8_t> bytes);

inline std::span<const uint8_t> bytes_of(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

template <typename T>
requires std::has_unique_object_representations_v<T> std::span<const uint8_t> bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const uint8_t*>(values.data()), values.size_bytes()};
}

// The same in 128 bits, so that it can stand for what it was made from.
struct Digest {
  static Digest of(std::span<const uint8_t> bytes);
  // Of what this stands for, followed by more.
  Digest with(std::span<const uint8_t> bytes) const;
  Digest with(std::initializer_list<uint64_t> numbers) const {
    return with(bytes_of(std::span(numbers.begin(), numbers.size())));
  }

  explicit operator bool() const { return *this != Digest{}; }
  auto operator<=>(const Digest&) const = default;

  uint64_t low = 0;
  uint64_t high = 0;
};

}  // namespace vm
