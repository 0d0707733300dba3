#include "interp/intrinsics/string_coding.hpp"

#include <algorithm>
#include <array>

#include "heap/allocation_without_collection.hpp"
#include "interp/costs/allocations.hpp"
#include "object/class_provider.hpp"
#include "object/klass.hpp"
#include "runtime/thread.hpp"

namespace vm::intrinsic_body {
namespace {

using vectors::NarrowBlock;

// A body reaches no safepoint, and so many chars take it some milliseconds.
constexpr size_t most_coded_chars = size_t{1} << 24;

constexpr char16_t above_ascii = 0xff80;
constexpr uint32_t first_high_surrogate = 0xd800;
constexpr uint32_t first_low_surrogate = 0xdc00;
constexpr uint32_t first_supplementary = 0x10000;

constexpr bool is_any_surrogate(uint32_t code) { return code >> 11 == first_high_surrogate >> 11; }

// Null if that would take a collection.
Object* new_bytes(size_t length) {
  if (watches_allocations()) return nullptr;
  const Klass* klass = primitive_class(BasicType::byte)->array_class;
  const size_t size = klass->array_size(static_cast<int32_t>(length));
  Object* array = allocate_without_collection(Thread::current().allocation, size);
  if (array == nullptr) return nullptr;
  array->field<LowAddress>(Object::klass_offset) = low_address(klass);
  array->field<int32_t>(Object::length_offset) = static_cast<int32_t>(length);
  return array;
}

// Each half of a surrogate pair stands for two of its four bytes.
size_t size_in_utf8(Array<Utf16> text) {
  const auto loop = []<typename Block>(Block, ptrdiff_t count, const Utf16* chars) {
    const auto more_bytes = [](uint16_t unit) -> uint16_t {
      return (unit >= 0x80) + (unit >= 0x800) - ((unit & 0xf800) == first_high_surrogate);
    };
    constexpr ptrdiff_t run = 2 * vectors::lanes<Block, Utf16>;
    size_t size = count;
    ptrdiff_t i = 0;
    for (; i + run <= count; i += run) {
      uint16_t more = 0;  // The C++ compiler vectorises a loop whose length it knows.
      for (ptrdiff_t j = 0; j < run; j++) more += more_bytes(chars[i + j]);
      size += more;
    }
    for (; i < count; i++) size += more_bytes(chars[i]);
    return size;
  };
  return vectors::in_blocks<Utf16>(loop, std::ssize(text), text.data());
}

template <int size>
void put_utf8_sequence(uint8_t*& out, uint32_t code) {
  *out++ = static_cast<uint8_t>(0xff00 >> size | code >> 6 * (size - 1));
#pragma GCC unroll 3
  for (int i = size - 2; i >= 0; i--) *out++ = static_cast<uint8_t>(0x80 | (code >> 6 * i & 0x3f));
}

// The end of the bytes, or null at a surrogate that lacks its other half.
uint8_t* write_utf8(Array<Utf16> text, uint8_t* out) {
  const Utf16* in = text.data();
  const Utf16* end = in + text.size();
  constexpr ptrdiff_t block = vectors::lanes<NarrowBlock, Utf16>;
  while (in < end) {
    for (; end - in >= block && NarrowBlock::having_any(in, above_ascii) == 0; in += block, out += block)
      NarrowBlock::convert(in, out);
    for (const Utf16* stop = in + std::min(block, end - in); in < stop;) {
      const uint32_t code = *in++;
      if (code < 0x80) {
        *out++ = static_cast<uint8_t>(code);
      } else if (code < 0x800) {
        put_utf8_sequence<2>(out, code);
      } else if (!is_any_surrogate(code)) {
        put_utf8_sequence<3>(out, code);
      } else if (code < first_low_surrogate && in < end && *in >> 10 == first_low_surrogate >> 10) {
        put_utf8_sequence<4>(out, first_supplementary + ((code & 0x3ff) << 10 | (*in++ & 0x3ff)));
      } else {
        return nullptr;
      }
    }
  }
  return out;
}

// The code of a sequence whose first byte has been read. Zero, which is too small for it, if it is cut short.
template <int size>
uint32_t take_utf8_sequence(uint32_t first, const uint8_t*& in, const uint8_t* end) {
  if (end - in < size - 1) return 0;
  uint32_t code = first ^ (0xff00 >> size & 0xff);
  uint32_t seen = 0;
#pragma GCC unroll 3
  for (int i = 1; i < size; i++) {
    const uint32_t digit = *in++ ^ 0x80;
    seen |= digit;
    code = code << 6 | digit;
  }
  return seen < 0x40 ? code : 0;
}

// The end of the chars, or null at a malformed sequence.
Utf16* read_utf8(const uint8_t* in, const uint8_t* end, Utf16* out) {
  constexpr ptrdiff_t block = NarrowBlock::size;
  while (in < end) {
    for (; end - in >= block && NarrowBlock::below(reinterpret_cast<const int8_t*>(in), 0) == 0;
         in += block, out += block)
      vectors::widen(in, out, block);
    for (const uint8_t* stop = in + std::min(block, end - in); in < stop;) {
      uint32_t code = *in++;
      if (code >= 0xf0) {
        code = take_utf8_sequence<4>(code, in, end) - first_supplementary;
        if (code >> 20 != 0) return nullptr;
        *out++ = static_cast<Utf16>(first_high_surrogate + (code >> 10));
        code = first_low_surrogate + (code & 0x3ff);
      } else if (code >= 0xe0) {
        code = take_utf8_sequence<3>(code, in, end);
        if (code < 0x800 || is_any_surrogate(code)) return nullptr;
      } else if (code >= 0x80) {
        code = take_utf8_sequence<2>(code, in, end);
        if (code < 0x80 || code >= 0x800) return nullptr;
      }
      *out++ = static_cast<Utf16>(code);
    }
  }
  return out;
}

}  // namespace

std::optional<Ref> chars_to_utf16(Array<Utf16> chars, int32_t from, int32_t length) {
  if (!holds_range(chars, from, length) || static_cast<size_t>(length) > most_coded_chars) return {};
  Object* value = new_bytes(length * sizeof(Utf16));
  if (value == nullptr) return {};
  std::copy_n(chars.data() + from, length, value->elements<Utf16>());
  return value->ref();
}

std::optional<Ref> utf16_to_utf8(StringValue value) {
  const Array<Utf16> text = units_of<Utf16>(value);
  // A short text is encoded first, which spares the pass that finds its size.
  constexpr size_t short_text = 256;
  if (text.size() <= short_text) {
    std::array<uint8_t, 3 * short_text> encoded;
    const uint8_t* end = write_utf8(text, encoded.data());
    Object* bytes = end != nullptr ? new_bytes(end - encoded.data()) : nullptr;
    if (bytes == nullptr) return {};
    copy_whole_values(bytes->elements<uint8_t>(), encoded.data(), bytes->length());
    return bytes->ref();
  }
  Object* bytes = text.size() <= most_coded_chars ? new_bytes(size_in_utf8(text)) : nullptr;
  if (bytes == nullptr || write_utf8(text, bytes->elements<uint8_t>()) == nullptr) return {};
  return bytes->ref();
}

std::optional<int32_t> utf8_to_utf16(StringValue source, int32_t from, int32_t end, StringValue target, int32_t to) {
  const Array<Utf16> chars = units_of<Utf16>(target);
  if (from < 0 || end < from || static_cast<size_t>(end - from) > most_coded_chars) return {};
  // No byte gives more than one char.
  if (!may_copy(source, from, chars, to, end - from)) return {};
  const Utf16* last = read_utf8(source.data() + from, source.data() + end, chars.data() + to);
  return last != nullptr ? std::optional(static_cast<int32_t>(last - chars.data())) : std::nullopt;
}

}  // namespace vm::intrinsic_body
