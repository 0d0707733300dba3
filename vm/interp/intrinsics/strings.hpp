#pragma once

#include <algorithm>
#include <cstring>

#include "interp/intrinsics/body.hpp"
#include "object/klass.hpp"
#include "object/known_releases.hpp"
#include "runtime/objects.hpp"

// The loops of String and of the charsets. Searching and comparing go through the C library, which picks its vector
// instructions by CPUID.
namespace vm::intrinsic_body {

using Latin1 = Array<uint8_t>;

inline bool same_bytes(Latin1 left, Latin1 right) {
  return std::equal(left.begin(), left.end(), right.begin(), right.end());
}

inline bool string_equals(Object* self, Object* other) {
  if (self == other) return true;
  if (other->klass() != self->klass()) return false;
  const auto value_of = [](Object* string) { return argument<Latin1>(string->field<uint32_t>(known::string_value)); };
  return self->field<uint8_t>(known::string_coder) == other->field<uint8_t>(known::string_coder) &&
         same_bytes(value_of(self), value_of(other));
}

// The library's hash of a sequence. Four units at a step shorten the chain of multiplications.
template <typename Unit>
int32_t hash_of(Array<Unit> units, uint32_t hash) {
  constexpr uint32_t p1 = 31, p2 = p1 * 31, p3 = p2 * 31, p4 = p3 * 31;
  size_t i = 0;
  for (; i + 4 <= units.size(); i += 4)
    hash = hash * p4 + units[i] * p3 + units[i + 1] * p2 + units[i + 2] * p1 + units[i + 3];
  for (; i < units.size(); i++) hash = hash * p1 + units[i];
  return static_cast<int32_t>(hash);
}

template <typename T>
std::optional<int32_t> hash_of_range(Object* array, int32_t from, int32_t length, int32_t initial) {
  const Array<T> units(array->elements<T>(),
                       (static_cast<size_t>(array->length()) << array->klass()->element_shift) / sizeof(T));
  if (!holds_range(units, from, length)) return {};
  return hash_of(units.subspan(from, length), initial);
}

// `type` is as newarray's operand. Booleans stand for unsigned bytes, and chars may lie in a byte[].
inline std::optional<int32_t> hash_of_any(Object* array, int32_t from, int32_t length, int32_t initial, int32_t type) {
  using enum BasicType;
  const auto holds = [&](BasicType element) { return array->klass() == primitive_class(element)->array_class; };
  const auto is = [&](BasicType element) { return type == static_cast<int32_t>(element); };
  if (is(boolean) && holds(byte)) return hash_of_range<uint8_t>(array, from, length, initial);
  if (is(char_) && (holds(byte) || holds(char_))) return hash_of_range<char16_t>(array, from, length, initial);
  if (is(byte) && holds(byte)) return hash_of_range<int8_t>(array, from, length, initial);
  if (is(short_) && holds(short_)) return hash_of_range<int16_t>(array, from, length, initial);
  if (is(int_) && holds(int_)) return hash_of_range<int32_t>(array, from, length, initial);
  return {};
}

// StringUTF16 keeps its units in a byte[].
inline Array<char16_t> as_utf16(Latin1 bytes) { return {reinterpret_cast<char16_t*>(bytes.data()), bytes.size() / 2}; }

inline int32_t latin1_hash_code(Latin1 value) { return hash_of(value, 0); }
inline int32_t utf16_hash_code(Latin1 value) { return hash_of(as_utf16(value), 0); }

inline std::optional<int32_t> compare(Latin1 left, Latin1 right, int32_t left_length, int32_t right_length) {
  const int32_t length = std::min(left_length, right_length);
  if (!holds_range(left, 0, length) || !holds_range(right, 0, length)) return {};
  const auto [first, second] = std::mismatch(left.begin(), left.begin() + length, right.begin());
  return first != left.begin() + length ? *first - *second : left_length - right_length;
}

inline int32_t index_in(Latin1 text, const void* found) {
  return found != nullptr ? static_cast<int32_t>(static_cast<const uint8_t*>(found) - text.data()) : -1;
}

inline std::optional<int32_t> index_of_char(Latin1 text, int32_t character, int32_t from, int32_t end) {
  if (end < from || !holds_range(text, from, end - from)) return {};
  return index_in(text, std::memchr(text.data() + from, character, end - from));
}

inline std::optional<int32_t> index_of(Latin1 text, int32_t length, Latin1 wanted, int32_t wanted_length,
                                       int32_t from) {
  if (from < 0 || length < from || !holds_range(text, 0, length) || wanted_length == 0 ||
      !holds_range(wanted, 0, wanted_length))
    return {};
  return index_in(text, memmem(text.data() + from, length - from, wanted.data(), wanted_length));
}

inline Done inflate(Latin1 source, int32_t from, Array<char16_t> target, int32_t to, int32_t length) {
  if (!holds_range(source, from, length) || !holds_range(target, to, length)) return {};
  std::copy_n(source.begin() + from, length, target.begin() + to);
  return done;
}

inline Done inflate_to_bytes(Latin1 source, int32_t from, Latin1 target, int32_t to, int32_t length) {
  return source.data() != target.data() ? inflate(source, from, as_utf16(target), to, length) : Done();
}

// Copies units while they are at most `highest`, and says how many were.
template <char16_t highest>
std::optional<int32_t> encode(Array<char16_t> source, int32_t from, Latin1 target, int32_t to, int32_t length) {
  if (!holds_range(source, from, length) || !holds_range(target, to, length)) return {};
  int32_t count = 0;
  for (; count < length && source[from + count] <= highest; count++)
    target[to + count] = static_cast<uint8_t>(source[from + count]);
  return count;
}

inline std::optional<int32_t> compress(Array<char16_t> source, int32_t from, Latin1 target, int32_t to,
                                       int32_t length) {
  const std::optional<int32_t> count = encode<0xff>(source, from, target, to, length);
  if (!count || *count == length || known::failed_compression_gives_its_index) return count;
  // Where the release is not known to give 0, decline: the method then writes the same bytes again.
  return known::failed_compression_gives_zero ? std::optional(0) : std::nullopt;
}

inline std::optional<int32_t> compress_bytes(Latin1 source, int32_t from, Latin1 target, int32_t to, int32_t length) {
  return compress(as_utf16(source), from, target, to, length);
}

inline std::optional<bool> has_negatives(Latin1 bytes, int32_t offset, int32_t length) {
  if (!holds_range(bytes, offset, length)) return {};
  uint8_t seen = 0;
  for (const uint8_t byte : bytes.subspan(offset, length)) seen |= byte;
  return seen >= 0x80;
}

// How many bytes come before the first that is less than `lowest`.
template <int8_t lowest>
std::optional<int32_t> count_at_least(Array<int8_t> bytes, int32_t offset, int32_t length) {
  if (!holds_range(bytes, offset, length)) return {};
  const Array<int8_t> range = bytes.subspan(offset, length);
  return static_cast<int32_t>(std::ranges::find_if(range, [](int8_t byte) { return byte < lowest; }) - range.begin());
}

}  // namespace vm::intrinsic_body
