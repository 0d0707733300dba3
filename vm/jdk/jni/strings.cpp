// JNI: strings. Their characters are always copied, since most are stored as Latin-1.
#include "runtime/strings.hpp"

#include <algorithm>
#include <optional>
#include <string_view>

#include "base/text/modified_utf8.hpp"
#include "jdk/entry.hpp"
#include "jdk/jni/table.hpp"
#include "object/known_library.hpp"
#include "runtime/string_content.hpp"

namespace vm {
namespace {

Handle string_at(jstring string) { return require_non_null(handle_of(string)); }

void check_region(Handle string, jsize start, jsize length) {
  if (start < 0 || length < 0 || start > string_length(string) - length) {
    throw_new(known::StringIndexOutOfBoundsException);
  }
}

// The String's own bytes in that range, if they are its modified UTF-8 too. They are in the heap.
std::optional<std::string_view> plain_bytes_of(Handle string, size_t start = 0,
                                               size_t length = std::string_view::npos) {
  const StringContent content = StringContent::of(string.ref());
  if (content.is_utf16) return {};
  const std::string_view bytes = content.bytes.substr(start, length);
  const bool is_plain = std::ranges::all_of(bytes, [](char byte) { return static_cast<signed char>(byte) > 0; });
  return is_plain ? std::optional(bytes) : std::nullopt;
}

std::u16string region_of(Handle string, jsize start, jsize length) {
  check_region(string, start, length);
  const Handle value = string.get_ref(known::string_value);
  if (value.length() == string_length(string)) {
    const uint8_t* latin1 = value->elements<uint8_t>() + start;
    return {latin1, latin1 + length};
  }
  return {value->elements<char16_t>() + start, static_cast<size_t>(length)};
}

// With a zero after it, on which C code relies.
template <typename Character>
const Character* copy_of(const auto& text, jboolean* is_copy) {
  auto* copy = new Character[text.size() + 1];
  *std::copy(text.begin(), text.end(), copy) = 0;
  if (is_copy != nullptr) *is_copy = JNI_TRUE;
  return copy;
}

jstring new_from_units(JNIEnv*, const jchar* units, jsize length) {
  return static_cast<jstring>(in_vm([&] {
    if (length < 0) throw_new(known::NegativeArraySizeException, std::to_string(length));
    return new_string(std::u16string_view(reinterpret_cast<const char16_t*>(units), length));
  }));
}

jstring new_from_utf(JNIEnv*, const char* text) {
  return text == nullptr ? nullptr : static_cast<jstring>(in_vm([&] { return new_string(text); }));
}

jsize length_in_units(JNIEnv*, jstring string) {
  return in_vm([&] { return string_length(string_at(string)); });
}

jsize length_in_utf(JNIEnv* env, jstring string) {
  return static_cast<jsize>(std::min<jlong>(jni_string_utf_length_as_long(env, string), INT32_MAX));
}

const jchar* get_units(JNIEnv*, jstring string, jboolean* is_copy) {
  return in_vm([&] { return copy_of<jchar>(string_units(string_at(string)), is_copy); });
}

const char* get_utf(JNIEnv*, jstring string, jboolean* is_copy) {
  return in_vm([&] {
    const Handle source = string_at(string);
    const std::optional<std::string_view> plain = plain_bytes_of(source);
    return plain ? copy_of<char>(*plain, is_copy) : copy_of<char>(string_text(source), is_copy);
  });
}

template <typename Character>
void release(JNIEnv*, jstring, const Character* copy) {
  delete[] copy;
}

void get_region(JNIEnv*, jstring string, jsize start, jsize length, jchar* buffer) {
  in_vm([&] {
    const std::u16string units = region_of(string_at(string), start, length);
    std::copy(units.begin(), units.end(), buffer);
  });
}

// libjava relies on the zero.
void get_utf_region(JNIEnv*, jstring string, jsize start, jsize length, char* buffer) {
  in_vm([&] {
    const Handle source = string_at(string);
    check_region(source, start, length);
    if (buffer == nullptr) return;
    const auto write = [&](std::string_view text) { *std::copy(text.begin(), text.end(), buffer) = 0; };
    const std::optional<std::string_view> plain = plain_bytes_of(source, start, length);
    plain ? write(*plain) : write(encode_modified_utf8(region_of(source, start, length)));
  });
}

}  // namespace

jlong jni_string_utf_length_as_long(JNIEnv*, jstring string) {
  return in_vm([&] {
    const Handle source = string_at(string);
    const std::optional<std::string_view> plain = plain_bytes_of(source);
    return static_cast<jlong>(plain ? plain->size() : string_text(source).size());
  });
}

void add_string_functions(JniTable& table) {
  table.NewString = new_from_units;
  table.NewStringUTF = new_from_utf;
  table.GetStringLength = length_in_units;
  table.GetStringUTFLength = length_in_utf;
  table.GetStringChars = get_units;
  table.GetStringCritical = get_units;
  table.GetStringUTFChars = get_utf;
  table.ReleaseStringChars = release;
  table.ReleaseStringCritical = release;
  table.ReleaseStringUTFChars = release;
  table.GetStringRegion = get_region;
  table.GetStringUTFRegion = get_utf_region;
}

}  // namespace vm
