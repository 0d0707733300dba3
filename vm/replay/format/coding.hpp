#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

// What a recording's events are made of. docs/recording-format.md is the specification.
namespace vm::replay {

// The text says what is wrong with the file, as in "it is damaged at byte 120".
class BadRecording : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

inline std::string_view text_of(std::span<const uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

class Encoder {
 public:
  Encoder& number(uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
    bytes_ += static_cast<char>(value);
    return *this;
  }
  Encoder& signed_number(int64_t value) { return number(static_cast<uint64_t>(value) << 1 ^ (value >> 63)); }
  template <typename Enum>
  Encoder& choice(Enum value) {
    return number(static_cast<uint64_t>(value));
  }
  Encoder& text(std::string_view value) { return number(value.size()).rest(value); }
  // Without a length, so nothing can follow.
  Encoder& rest(std::string_view value) {
    bytes_ += value;
    return *this;
  }

  std::string_view bytes() const { return bytes_; }
  void clear() { bytes_.clear(); }

 private:
  std::string bytes_;
};

// Throws BadRecording where the bytes run out.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  uint64_t number() {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<uint8_t>(take(1)[0]);
      value |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    reject();
  }
  uint64_t number_up_to(uint64_t largest) {
    const uint64_t value = number();
    if (value > largest) reject();
    return value;
  }
  int64_t signed_number() {
    const uint64_t value = number();
    return static_cast<int64_t>(value >> 1 ^ -(value & 1));
  }
  template <typename Enum>
  Enum choice(Enum last) {
    return static_cast<Enum>(number_up_to(static_cast<uint64_t>(last)));
  }
  std::string_view text() { return take(number()); }
  std::string_view rest() { return take(rest_.size()); }

  bool is_done() const { return rest_.empty(); }
  size_t size() const { return rest_.size(); }

  [[noreturn]] static void reject() { throw BadRecording("it holds an event that is malformed"); }

 private:
  std::string_view take(uint64_t size) {
    if (size > rest_.size()) reject();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
};

}  // namespace vm::replay
