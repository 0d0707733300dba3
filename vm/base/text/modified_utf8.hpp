#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace vm {

// Modified UTF-8 is the text of class files and JNI: zero takes two bytes, and each surrogate three.

// Also takes standard UTF-8's four-byte forms. A malformed byte becomes U+FFFD.
std::u16string decode_modified_utf8(std::string_view text);
std::string encode_modified_utf8(std::u16string_view text);

// Then it is the same in every encoding that the VM meets, but for a zero in modified UTF-8.
inline bool is_ascii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char byte) { return static_cast<unsigned char>(byte) < 0x80; });
}

}  // namespace vm
