// The intrinsics of checksums, digests and ciphers.
#include <array>

#include "interp/intrinsics/body.hpp"
#include "interp/intrinsics/rows.hpp"

namespace vm::intrinsic_body {
namespace {

// One byte at a step, by the reflected Castagnoli polynomial.
inline std::optional<uint32_t> crc32c(uint32_t crc, Array<uint8_t> bytes, int32_t from, int32_t end) {
  static constexpr auto remainders = [] {
    std::array<uint32_t, 256> rows{};
    for (uint32_t byte = 0; byte < rows.size(); byte++) {
      rows[byte] = byte;
      for (int bit = 0; bit < 8; bit++) rows[byte] = rows[byte] >> 1 ^ ((rows[byte] & 1) != 0 ? 0x82f63b78 : 0);
    }
    return rows;
  }();
  if (from < 0 || end < from || !holds_range(bytes, from, end - from)) return {};
  for (const uint8_t byte : bytes.subspan(from, end - from)) crc = crc >> 8 ^ remainders[(crc ^ byte) & 0xff];
  return crc;
}

// Adds the output and 1 to the state, in signed bytes, and makes sure that the state changes. The method branches on
// secret bytes, so it would give every program that makes a random UUID a count that varies.
inline Done advance_sha1_generator(Array<int8_t> state, Array<int8_t> output) {
  if (state.empty() || output.size() < state.size()) return {};
  int32_t carry = 1;
  bool has_changed = false;
  for (size_t i = 0; i < state.size(); i++) {
    const int32_t sum = state[i] + output[i] + carry;
    has_changed |= state[i] != static_cast<int8_t>(sum);
    state[i] = static_cast<int8_t>(sum);
    carry = sum >> 8;
  }
  if (!has_changed) state[0] = static_cast<int8_t>(state[0] + 1);
  return done;
}

// clang-format off
constexpr Intrinsic crypto_table[] = {
  // method                     descriptor     translator's Template    C++ body, for both tiers      compiler
  of_class("java/util/zip/CRC32C"),
    {"updateBytes",             "(I[BII)I",    {},                      cpp<crc32c>},
  of_class("sun/security/provider/SecureRandom"),
    {"updateState",             "([B[B)V",     {},                      cpp<advance_sha1_generator>,  {},             like_native},
};
// clang-format on

}  // namespace

Rows crypto_rows() { return crypto_table; }

}  // namespace vm::intrinsic_body
