#pragma once

#include "base/memory/memory_order.hpp"
#include "interp/intrinsics/body.hpp"
#include "interp/intrinsics/strings.hpp"
#include "interp/intrinsics/vectors/searching.hpp"
#include "interp/intrinsics/vectors/writing.hpp"
#include "object/known_releases.hpp"

// Copying text between char[], the two forms of a string, and the standard charsets. An `Element` is that of the array
// that holds the chars, a char[] or a byte[].
namespace vm::intrinsic_body {

// Whether both have the range, and are different arrays.
template <typename From, typename To>
bool may_copy(Array<From> source, int32_t from, Array<To> target, int32_t to, int32_t length) {
  return holds_range(source, from, length) && holds_range(target, to, length) &&
         static_cast<void*>(source.data()) != target.data();
}

template <typename Element>
Done inflate(StringValue source, int32_t from, Array<Element> target, int32_t to, int32_t length) {
  const Array<Utf16> chars = units_of<Utf16>(target);
  if (!may_copy(source, from, chars, to, length)) return {};
  vectors::widen(source.data() + from, chars.data() + to, length);
  return done;
}

// Copies chars while they are at most `highest`, and says how many were.
template <char16_t highest, typename Element>
std::optional<int32_t> encode(Array<Element> source, int32_t from, StringValue target, int32_t to, int32_t length) {
  const Array<Utf16> chars = units_of<Utf16>(source);
  if (!may_copy(chars, from, target, to, length)) return {};
  return static_cast<int32_t>(vectors::narrow<highest>(chars.data() + from, target.data() + to, length));
}

// The first updates of 21 give zero too, but their callers ask only whether the result is the length.
template <typename Element>
std::optional<int32_t> compress(Array<Element> source, int32_t from, StringValue target, int32_t to, int32_t length) {
  const std::optional<int32_t> count = encode<0xff>(source, from, target, to, length);
  return count && *count != length && known::failed_compression_gives_zero ? 0 : count;
}

inline Done copy_chars(Array<Utf16> source, int32_t from, int32_t end, Array<Utf16> target, int32_t to) {
  if (from < 0 || end < from || !may_copy(source, from, target, to, end - from)) return {};
  copy_whole_values(target.data() + to, source.data() + from, (end - from) * sizeof(Utf16));
  return done;
}

inline Done get_chars(StringValue source, int32_t from, int32_t end, Array<Utf16> target, int32_t to) {
  return copy_chars(units_of<Utf16>(source), from, end, target, to);
}

inline Done put_chars(StringValue target, int32_t to, Array<Utf16> source, int32_t from, int32_t end) {
  return copy_chars(source, from, end, units_of<Utf16>(target), to);
}

// How many bytes come before the first that is less than `lowest`.
template <int8_t lowest>
std::optional<int32_t> count_at_least(Array<int8_t> bytes, int32_t offset, int32_t length) {
  if (!holds_range(bytes, offset, length)) return {};
  return static_cast<int32_t>(vectors::prefix_of_at_least<lowest>(bytes.data() + offset, length));
}

inline std::optional<bool> has_negatives(Array<int8_t> bytes, int32_t offset, int32_t length) {
  if (!holds_range(bytes, offset, length)) return {};
  return vectors::prefix_of_at_least<0>(bytes.data() + offset, length) != length;
}

// Copies bytes while they are ASCII, and says how many were.
inline std::optional<int32_t> decode_ascii(StringValue source, int32_t from, Array<Utf16> target, int32_t to,
                                           int32_t length) {
  if (!may_copy(source, from, target, to, length)) return {};
  const ptrdiff_t count = vectors::prefix_of_at_least<0>(units_of<int8_t>(source).data() + from, length);
  vectors::widen(source.data() + from, target.data() + to, count);
  return static_cast<int32_t>(count);
}

// These two make a byte[].
std::optional<Ref> chars_to_utf16(Array<Utf16> chars, int32_t from, int32_t length);
std::optional<Ref> utf16_to_utf8(StringValue value);

// Says where the chars end. It declines at a malformed sequence, and the method then writes the same chars again.
std::optional<int32_t> utf8_to_utf16(StringValue source, int32_t from, int32_t end, StringValue target, int32_t to);

}  // namespace vm::intrinsic_body
