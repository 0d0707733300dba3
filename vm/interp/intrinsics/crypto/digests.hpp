#pragma once

#include <cstdint>
#include <optional>

#include "crypto/digests.hpp"
#include "interp/intrinsics/body.hpp"
#include "interp/intrinsics/crypto/library_field.hpp"

// The message digests of sun.security.provider.
namespace vm::intrinsic_body {

inline constinit LibraryField digest_block_size{"sun/security/provider/DigestBase", "blockSize", "I"};
inline constinit LibraryField md5_state{"sun/security/provider/MD5", "state", "[I"};
inline constinit LibraryField sha1_state{"sun/security/provider/SHA", "state", "[I"};
inline constinit LibraryField sha256_state{"sun/security/provider/SHA2", "state", "[I"};
inline constinit LibraryField sha512_state{"sun/security/provider/SHA5", "state", "[J"};
// Longs or bytes, by the release. In memory they are the same.
inline constinit LibraryField sha3_state{"sun/security/provider/SHA3", "state", "["};

template <typename Word>
bool compress_with(void (*compress)(Word*, const uint8_t*, size_t), const LibraryField& field, size_t words,
                   Object* digest, size_t block_size, const uint8_t* blocks, size_t count) {
  const Array<Word> state = field.array_in<Word>(digest);
  if (state.size() != words || block_size != 16 * sizeof(Word)) return false;
  compress(state.data(), blocks, count);
  return true;
}

inline bool absorb(Object* digest, size_t block_size, const uint8_t* blocks, size_t count) {
  const Array<uint64_t> state = sha3_state.array_in<uint64_t>(digest);
  if (state.size() != crypto::keccak_lanes || block_size % 8 != 0 || block_size > state.size_bytes()) return false;
  crypto::sha3(state.data(), block_size, blocks, count);
  return true;
}

// Takes each block that starts no later than `last`, and says where the next one starts.
inline std::optional<int32_t> compress_blocks(Object* digest, Array<uint8_t> bytes, int32_t offset, int32_t last) {
  // A collection waits for the body. Beyond this the method loops, over the body for one block.
  constexpr int32_t longest = 16 << 20;
  const int32_t* block_size = digest_block_size.in<int32_t>(digest);
  if (block_size == nullptr || offset < 0 || last < offset || last - offset > longest) return {};
  const int32_t size = *block_size;
  const int32_t count = (last - offset) / size + 1;
  if (!holds_range(bytes, offset, count * size)) return {};
  const uint8_t* blocks = bytes.data() + offset;
  const bool is_done = compress_with(crypto::sha256, sha256_state, 8, digest, size, blocks, count) ||
                       compress_with(crypto::sha1, sha1_state, 5, digest, size, blocks, count) ||
                       compress_with(crypto::md5, md5_state, 4, digest, size, blocks, count) ||
                       compress_with(crypto::sha512, sha512_state, 8, digest, size, blocks, count) ||
                       absorb(digest, size, blocks, count);
  return is_done ? std::optional(offset + count * size) : std::nullopt;
}

inline Done compress_block(Object* digest, Array<uint8_t> bytes, int32_t offset) {
  return compress_blocks(digest, bytes, offset, offset) ? done : Done();
}

inline Done permute_lanes(Array<uint64_t> lanes) {
  if (lanes.size() != crypto::keccak_lanes) return {};
  crypto::keccak(lanes.data());
  return done;
}

inline Done permute_state(Object* digest) { return permute_lanes(sha3_state.array_in<uint64_t>(digest)); }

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

}  // namespace vm::intrinsic_body
