#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "crypto/chacha20.hpp"
#include "crypto/poly1305.hpp"
#include "interp/intrinsics/body.hpp"
#include "interp/intrinsics/crypto/field_elements.hpp"
#include "interp/intrinsics/crypto/library_field.hpp"
#include "interp/intrinsics/crypto/overlap.hpp"

// These replace the methods that loop over the blocks, which every release has. The methods that the JDK marks as
// intrinsic are missing from 17.
namespace vm::intrinsic_body {

inline constexpr std::string_view chacha20_class = "com/sun/crypto/provider/ChaCha20Cipher";
inline constinit LibraryField chacha20_start{chacha20_class, "startState", "[I"};
inline constinit LibraryField chacha20_counter{chacha20_class, "counter", "J"};
inline constinit LibraryField chacha20_last_counter{chacha20_class, "finalCounterValue", "J"};
inline constinit LibraryField chacha20_key_stream{chacha20_class, "keyStream", "[B"};
inline constinit LibraryField chacha20_used{chacha20_class, "keyStrOffset", "I"};
// A release without this has room for one block of key stream, which is always whole.
inline constinit LibraryField chacha20_available{chacha20_class, "keyStrLimit", "I"};

inline Done chacha20(Object* cipher, Array<uint8_t> in, int32_t in_offset, int32_t length, Array<uint8_t> out,
                     int32_t out_offset) {
  constexpr int32_t block_size = crypto::chacha20_block_size;
  const Array<uint32_t> start = chacha20_start.array_in<uint32_t>(cipher);
  const Array<uint8_t> key_stream = chacha20_key_stream.array_in<uint8_t>(cipher);
  auto* counter = chacha20_counter.in<int64_t>(cipher);
  const auto* last_counter = chacha20_last_counter.in<int64_t>(cipher);
  auto* used_field = chacha20_used.in<int32_t>(cipher);
  auto* available_field = chacha20_available.in<int32_t>(cipher);
  if (start.size() != crypto::chacha20_words || counter == nullptr || last_counter == nullptr ||
      used_field == nullptr ||
      (available_field != nullptr ? key_stream.size() < block_size : key_stream.size() != block_size) ||
      !holds_range(in, in_offset, length) || !holds_range(out, out_offset, length)) {
    return {};
  }
  const uint8_t* from = in.data() + in_offset;
  uint8_t* to = out.data() + out_offset;
  const int32_t used = *used_field;
  const int32_t available = available_field != nullptr ? *available_field : block_size;
  const int32_t kept = std::clamp(available - used, 0, length);
  // The method says when the counter is exhausted.
  if (!holds_range(key_stream, used, kept) || overtakes(to, from, length) ||
      *counter + length / block_size + 1 >= *last_counter) {
    return {};
  }

  for (int32_t i = 0; i < kept; i++) to[i] = from[i] ^ key_stream[used + i];
  *used_field = used + kept;
  const int32_t rest = length - kept;
  if (rest == 0) return done;
  crypto::chacha20(start.data(), static_cast<uint32_t>(*counter), from + kept, to + kept, rest, key_stream.data());
  *counter += (rest - 1) / block_size + 1;
  *used_field = (rest - 1) % block_size + 1;
  if (available_field != nullptr) *available_field = block_size;
  return done;
}

inline constexpr std::string_view poly1305_class = "com/sun/crypto/provider/Poly1305";
inline constinit LibraryField poly1305_sum{poly1305_class, "a", "L"};
inline constinit LibraryField poly1305_key{poly1305_class, "r", "L"};
inline constinit LibraryField poly1305_block{poly1305_class, "block", "[B"};
inline constinit LibraryField poly1305_filled{poly1305_class, "blockOffset", "I"};
inline constinit LibraryField element_limbs{"sun/security/util/math/intpoly/IntegerPolynomial$Element", "limbs", "[J"};

// Bytes that do not fill a block wait in the object.
inline Done poly1305(Object* mac, Array<uint8_t> bytes, int32_t offset, int32_t length) {
  constexpr size_t block_size = crypto::poly1305_block_size;
  const Array<uint64_t> sum = element_limbs.array_in<uint64_t>(poly1305_sum.object_in(mac));
  const Array<uint64_t> key = element_limbs.array_in<uint64_t>(poly1305_key.object_in(mac));
  const Array<uint8_t> block = poly1305_block.array_in<uint8_t>(mac);
  auto* filled_field = poly1305_filled.in<uint32_t>(mac);
  if (!are_limbs(sum, crypto::poly1305_limbs, crypto::poly1305_limb_bits + 1) ||
      !are_limbs(key, crypto::poly1305_limbs, crypto::poly1305_limb_bits + 1) || block.size() != block_size ||
      filled_field == nullptr || !holds_range(bytes, offset, length)) {
    return {};
  }
  size_t filled = *filled_field;
  if (filled >= block_size) return {};
  Array<uint8_t> rest = bytes.subspan(offset, length);
  const auto fill_block = [&] {
    const size_t taken = std::min(rest.size(), block_size - filled);
    std::copy_n(rest.data(), taken, block.data() + filled);
    rest = rest.subspan(taken);
    filled += taken;
  };
  if (filled != 0) fill_block();
  if (filled == block_size) {
    crypto::poly1305(sum.data(), key.data(), block.data(), 1);
    filled = 0;
  }
  crypto::poly1305(sum.data(), key.data(), rest.data(), rest.size() / block_size);
  rest = rest.last(rest.size() % block_size);
  fill_block();
  *filled_field = static_cast<uint32_t>(filled);
  return done;
}

}  // namespace vm::intrinsic_body
