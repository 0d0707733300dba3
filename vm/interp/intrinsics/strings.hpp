#pragma once

#include <algorithm>
#include <cstring>
#include <limits>

#include "interp/intrinsics/body.hpp"
#include "interp/intrinsics/vectors/hashing.hpp"
#include "interp/intrinsics/vectors/searching.hpp"
#include "object/known.hpp"

// Comparing, hashing and searching strings.
namespace vm::intrinsic_body {

// The two kinds of unit. A string keeps either in a byte[].
using Latin1 = uint8_t;
using Utf16 = char16_t;
using StringValue = Array<uint8_t>;

template <typename Unit, typename Element>
Array<Unit> units_of(Array<Element> array) {
  return {reinterpret_cast<Unit*>(array.data()), array.size_bytes() / sizeof(Unit)};
}

struct StringFields {
  StringValue value_of(Object* string) const { return argument<StringValue>(string->field<uint32_t>(value)); }
  bool is_utf16(Object* string) const { return string->field<bool>(coder); }

  uint32_t value = known::string_value;
  uint32_t coder = known::string_coder;
};

inline bool string_equals(Object* self, Object* other) {
  if (self == other) return true;
  if (other->klass() != self->klass()) return false;
  const StringFields fields;
  const StringValue left = fields.value_of(self);
  const StringValue right = fields.value_of(other);
  return left.size() == right.size() && fields.is_utf16(self) == fields.is_utf16(other) &&
         vectors::common_prefix(left.data(), right.data(), std::ssize(left)) == std::ssize(left);
}

template <typename Unit>
int32_t string_hash_code(StringValue value) {
  const Array<Unit> units = units_of<Unit>(value);
  return vectors::hash_of(units.data(), std::ssize(units), 0);
}

template <typename Left, typename Right>
int32_t compare_units(Array<Left> left, Array<Right> right) {
  const ptrdiff_t length = std::min(std::ssize(left), std::ssize(right));
  const ptrdiff_t same = vectors::common_prefix(left.data(), right.data(), length);
  return same != length ? left[same] - right[same] : static_cast<int32_t>(left.size() - right.size());
}

template <typename Left, typename Right>
std::optional<int32_t> compare_starts(StringValue left, StringValue right, int32_t left_length, int32_t right_length) {
  if (!holds_range(units_of<Left>(left), 0, left_length) || !holds_range(units_of<Right>(right), 0, right_length))
    return {};
  return compare_units(units_of<Left>(left).first(left_length), units_of<Right>(right).first(right_length));
}

// Calls `action` with the units of both strings, of whichever kinds they are.
template <typename Action>
auto with_units_of(Object* first, Object* second, Action action) {
  const StringFields fields;
  const auto with_second = [&](auto left) {
    const StringValue right = fields.value_of(second);
    if (fields.is_utf16(second)) [[unlikely]]
      return action(left, units_of<Utf16>(right));
    return action(left, right);
  };
  const StringValue left = fields.value_of(first);
  if (fields.is_utf16(first)) [[unlikely]]
    return with_second(units_of<Utf16>(left));
  return with_second(left);
}

inline int32_t compare_strings(Object* self, Object* other) {
  return with_units_of(self, other, [](auto left, auto right) { return compare_units(left, right); });
}

inline std::optional<bool> region_matches(Object* self, int32_t from, Object* other, int32_t other_from,
                                          int32_t length) {
  if (length < 0) return {};
  return with_units_of(self, other, [=](auto left, auto right) {
    return holds_range(left, from, length) && holds_range(right, other_from, length) &&
           vectors::common_prefix(left.data() + from, right.data() + other_from, length) == length;
  });
}

inline bool starts_with(Object* self, Object* prefix, int32_t from) {
  return with_units_of(self, prefix, [=](auto text, auto wanted) {
    const auto length = static_cast<int32_t>(wanted.size());
    return holds_range(text, from, length) &&
           vectors::common_prefix(text.data() + from, wanted.data(), length) == length;
  });
}

inline std::optional<bool> latin1_equals_utf16(StringValue latin1, StringValue utf16, int32_t length) {
  const std::optional<int32_t> order = compare_starts<Latin1, Utf16>(latin1, utf16, length, length);
  return order ? std::optional(*order == 0) : std::nullopt;
}

template <typename Unit>
bool is_one_unit(int32_t character) {
  return static_cast<uint32_t>(character) <= std::numeric_limits<Unit>::max();
}

template <typename Unit>
std::optional<int32_t> index_of_char(StringValue value, int32_t character, int32_t from, int32_t end) {
  const Array<Unit> text = units_of<Unit>(value);
  if (!is_one_unit<Unit>(character) || from < 0 || end < from || !holds_range(text, 0, end)) return {};
  const ptrdiff_t found =
      vectors::find_unit<vectors::Direction::forward, Unit>(text.data() + from, end - from, character);
  return static_cast<int32_t>(found < 0 ? found : from + found);
}

template <typename Unit>
std::optional<int32_t> last_index_of_char(StringValue value, int32_t character, int32_t from) {
  const Array<Unit> text = units_of<Unit>(value);
  if (!is_one_unit<Unit>(character)) return {};
  const ptrdiff_t length = std::clamp<ptrdiff_t>(ptrdiff_t{from} + 1, 0, std::ssize(text));
  return static_cast<int32_t>(vectors::find_unit<vectors::Direction::backward, Unit>(text.data(), length, character));
}

// A search that would take quadratic time is left to the C library, or else to the method, which has safepoints.
template <typename Unit, typename PatternUnit>
std::optional<int32_t> index_of(StringValue value, int32_t length, StringValue wanted, int32_t wanted_length,
                                int32_t from) {
  const Array<Unit> text = units_of<Unit>(value);
  const Array<PatternUnit> pattern = units_of<PatternUnit>(wanted);
  if (from < 0 || wanted_length == 0 || !holds_range(text, 0, length) || !holds_range(pattern, 0, wanted_length))
    return {};
  if (length - wanted_length < from) return -1;
  const ptrdiff_t found = vectors::find_pattern<vectors::Direction::forward>(
      text.data() + from, length - wanted_length - from + 1, pattern.data(), wanted_length);
  if (found != vectors::too_many_near_matches) [[likely]]
    return static_cast<int32_t>(found < 0 ? found : from + found);
  if (sizeof(Unit) != 1) return {};
  const void* place = memmem(text.data() + from, length - from, pattern.data(), wanted_length);
  return place != nullptr ? static_cast<int32_t>(static_cast<const Unit*>(place) - text.data()) : -1;
}

// `from` is the last place at which the pattern may start.
template <typename Unit, typename PatternUnit>
std::optional<int32_t> last_index_of(StringValue value, int32_t /*length*/, StringValue wanted, int32_t wanted_length,
                                     int32_t from) {
  const Array<Unit> text = units_of<Unit>(value);
  const Array<PatternUnit> pattern = units_of<PatternUnit>(wanted);
  if (wanted_length == 0 || !holds_range(text, from, wanted_length) || !holds_range(pattern, 0, wanted_length))
    return {};
  const ptrdiff_t found =
      vectors::find_pattern<vectors::Direction::backward>(text.data(), from + 1, pattern.data(), wanted_length);
  return found != vectors::too_many_near_matches ? std::optional(static_cast<int32_t>(found)) : std::nullopt;
}

}  // namespace vm::intrinsic_body
