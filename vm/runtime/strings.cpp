#include "runtime/strings.hpp"

#include <algorithm>

#include "base/text/modified_utf8.hpp"
#include "object/known.hpp"
#include "runtime/objects.hpp"
#include "runtime/runtime.hpp"

namespace vm {
namespace {

// `content` is outside the heap.
Handle new_string(StringContent content) {
  const Handle value = new_byte_array({reinterpret_cast<const uint8_t*>(content.bytes.data()), content.bytes.size()});
  const Handle string = new_instance(known::String);
  string.set_ref(known::string_value, value);
  string.set<uint8_t>(known::string_coder, content.is_utf16 ? 1 : 0);
  return string;
}

}  // namespace

Handle new_string(std::u16string_view units) {
  if (std::all_of(units.begin(), units.end(), [](char16_t unit) { return unit <= 0xff; })) {
    return new_string(StringContent{std::string(units.begin(), units.end()), false});
  }
  return new_string(StringContent{{reinterpret_cast<const char*>(units.data()), units.size() * 2}, true});
}

Handle new_string(std::string_view modified_utf8) {
  if (is_ascii(modified_utf8)) return new_string(StringContent{modified_utf8, false});
  return new_string(decode_modified_utf8(modified_utf8));
}

int32_t string_length(Handle string) {
  const StringContent content = StringContent::of(string.ref());
  return static_cast<int32_t>(content.bytes.size() / (content.is_utf16 ? 2 : 1));
}

std::u16string string_units(Handle string) {
  const auto [bytes, is_utf16] = StringContent::of(string.ref());
  if (is_utf16) return {reinterpret_cast<const char16_t*>(bytes.data()), bytes.size() / 2};
  const auto* latin1 = reinterpret_cast<const uint8_t*>(bytes.data());
  return {latin1, latin1 + bytes.size()};
}

std::string string_text(Handle string) {
  const auto [bytes, is_utf16] = StringContent::of(string.ref());
  if (!is_utf16 && is_ascii(bytes) && bytes.find('\0') == std::string_view::npos) return std::string(bytes);
  return encode_modified_utf8(string_units(string));
}

Handle intern_string(Handle string) {
  const auto [interned, is_new] = Runtime::get().strings.find_or_add(StringContent::of(string.ref()), string);
  if (is_new) vm_events().string_interned.post(interned);
  return interned;
}

Handle intern_string(std::string_view modified_utf8) {
  if (is_ascii(modified_utf8)) {
    if (const Handle found = Runtime::get().strings.find_or_add({modified_utf8, false}, {}).first) return found;
  }
  return intern_string(new_string(modified_utf8));
}

}  // namespace vm
