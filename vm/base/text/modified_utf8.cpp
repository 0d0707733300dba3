#include "base/text/modified_utf8.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace vm {

std::u16string decode_modified_utf8(std::string_view text) {
  std::u16string units;
  units.reserve(text.size());
  for (size_t i = 0; i < text.size();) {
    const auto lead = static_cast<uint8_t>(text[i++]);
    const int length = std::countl_one(lead);
    if (length == 0) {
      units.push_back(lead);
      continue;
    }
    const std::string_view tail = text.substr(i, length - 1);
    const bool whole = tail.size() == static_cast<size_t>(length - 1) &&
                       std::all_of(tail.begin(), tail.end(), [](char byte) { return (byte & 0xc0) == 0x80; });
    if (length == 1 || length > 4 || !whole) {
      units.push_back(u'\ufffd');
      continue;
    }
    uint32_t point = lead & (0x7fU >> length);
    for (const char byte : tail) point = point << 6 | (byte & 0x3f);
    i += tail.size();
    if (point > 0xffff) {
      units.push_back(static_cast<char16_t>(0xd7c0 + (point >> 10)));
      point = 0xdc00 + (point & 0x3ff);
    }
    units.push_back(static_cast<char16_t>(point));
  }
  return units;
}

std::string encode_modified_utf8(std::u16string_view text) {
  std::string bytes;
  bytes.reserve(text.size());
  for (const char16_t unit : text) {
    if (unit != 0 && unit < 0x80) {
      bytes.push_back(static_cast<char>(unit));
      continue;
    }
    if (unit < 0x800) {
      bytes.push_back(static_cast<char>(0xc0 | unit >> 6));
    } else {
      bytes.push_back(static_cast<char>(0xe0 | unit >> 12));
      bytes.push_back(static_cast<char>(0x80 | (unit >> 6 & 0x3f)));
    }
    bytes.push_back(static_cast<char>(0x80 | (unit & 0x3f)));
  }
  return bytes;
}

}  // namespace vm
