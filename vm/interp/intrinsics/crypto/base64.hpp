#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "crypto/base64.hpp"
#include "interp/intrinsics/body.hpp"
#include "interp/intrinsics/crypto/overlap.hpp"

// The inner loops of java.util.Base64.
namespace vm::intrinsic_body {

inline Done encode_base64(Object* /*encoder*/, Array<uint8_t> in, int32_t from, int32_t end, Array<uint8_t> out,
                          int32_t out_offset, bool is_for_urls) {
  if (from < 0 || end < from || !holds_range(in, from, end - from) || (end - from) % 3 != 0) return {};
  const size_t groups = (end - from) / 3;
  if (out_offset < 0 || out_offset + 4 * groups > out.size() || in.data() == out.data()) return {};
  crypto::encode_base64(crypto::base64_alphabet(is_for_urls), in.data() + from, out.data() + out_offset, groups);
  return done;
}

// Returns how many bytes it wrote. The caller goes on from there, so it may stop where the output is full.
inline std::optional<int32_t> decode_base64(Object* /*decoder*/, Array<uint8_t> in, int32_t from, int32_t end,
                                            Array<uint8_t> out, int32_t out_offset, bool is_for_urls) {
  // A collection waits for the body.
  constexpr size_t most_groups = 1 << 20;
  if (from < 0 || end < from || !holds_range(in, from, end - from) || !holds_range(out, out_offset, 0) ||
      overtakes(out.data() + out_offset, in.data() + from, end - from)) {
    return {};
  }
  const size_t groups = std::min({static_cast<size_t>(end - from) / 4, (out.size() - out_offset) / 3, most_groups});
  return static_cast<int32_t>(3 * crypto::decode_base64(crypto::base64_alphabet(is_for_urls), in.data() + from,
                                                        out.data() + out_offset, groups));
}

}  // namespace vm::intrinsic_body
