#pragma once

#include <string>
#include <string_view>

namespace vm {

// Modified UTF-8 is the text of class files and JNI: zero takes two bytes, and each surrogate three.

// Also takes standard UTF-8's four-byte forms. A malformed byte becomes U+FFFD.
std::u16string decode_modified_utf8(std::string_view text);
std::string encode_modified_utf8(std::u16string_view text);

}  // namespace vm
