#include "base/text/printable.hpp"

#include "base/format.hpp"

namespace vm {

std::string printable(std::string_view text) {
  std::string shown;
  for (size_t i = 0; i < text.size(); i++) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const auto next = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : 0);
    if (byte < 0x20 || byte == 0x7F) {
      shown += format("\\x{:02x}", byte);
    } else if (byte == 0xC2 && next >= 0x80 && next < 0xA0) {  // The C1 controls, in UTF-8.
      shown += format("\\u{:04x}", next);
      i++;
    } else {
      shown += text[i];
    }
  }
  return shown;
}

}  // namespace vm
