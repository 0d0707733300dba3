#pragma once

#include <cstdint>
#include <optional>

#include "crypto/machine_routines.hpp"
#include "interp/intrinsics/body.hpp"
#include "interp/intrinsics/crypto/library_field.hpp"
#include "interp/intrinsics/crypto/overlap.hpp"

// AES and its modes, in com.sun.crypto.provider. GCM is CounterMode and GHASH.
namespace vm::intrinsic_body {

inline constinit LibraryField aes_key{"com/sun/crypto/provider/AESCrypt", "K", "[I"};
inline constinit LibraryField mode_cipher{"com/sun/crypto/provider/FeedbackCipher", "embeddedCipher", "L"};
inline constinit LibraryField cbc_chain{"com/sun/crypto/provider/CipherBlockChaining", "r", "[B"};
inline constinit LibraryField ctr_counter{"com/sun/crypto/provider/CounterMode", "counter", "[B"};
inline constinit LibraryField ctr_key_stream{"com/sun/crypto/provider/CounterMode", "encryptedCounter", "[B"};
inline constinit LibraryField ctr_used{"com/sun/crypto/provider/CounterMode", "used", "I"};

using crypto::aes_block_size;
using crypto::AesRoutines;

struct AesCall {
  // Empty unless the cipher is AES and has a key, the processor has the instructions, and the ranges are sound.
  static std::optional<AesCall> of(Object* cipher, Array<uint8_t> in, int32_t in_offset, int32_t length,
                                   Array<uint8_t> out, int32_t out_offset) {
    const AesRoutines* routines = crypto::machine_aes();
    const Array<uint32_t> key = aes_key.array_in<uint32_t>(cipher);
    if (routines == nullptr || (key.size() != 44 && key.size() != 52 && key.size() != 60) ||
        !holds_range(in, in_offset, length) || !holds_range(out, out_offset, length)) {
      return {};
    }
    const AesCall call{routines, {key.data(), key.size() / 4 - 1}, in.data() + in_offset, out.data() + out_offset};
    return overtakes(call.out, call.in, length) ? std::nullopt : std::optional(call);
  }

  const AesRoutines* routines;
  crypto::AesKey key;
  const uint8_t* in;
  uint8_t* out;
};

template <auto routine>
Done aes_block(Object* cipher, Array<uint8_t> in, int32_t in_offset, Array<uint8_t> out, int32_t out_offset) {
  const auto call = AesCall::of(cipher, in, in_offset, aes_block_size, out, out_offset);
  if (!call) return {};
  (call->routines->*routine)(call->key, call->in, call->out, 1);
  return done;
}

template <auto routine>
std::optional<int32_t> aes_ecb(Object* mode, Array<uint8_t> in, int32_t in_offset, int32_t length, Array<uint8_t> out,
                               int32_t out_offset) {
  const auto call = AesCall::of(mode_cipher.object_in(mode), in, in_offset, length, out, out_offset);
  if (!call) return {};
  (call->routines->*routine)(call->key, call->in, call->out, length / aes_block_size);
  return length;
}

template <auto routine>
std::optional<int32_t> aes_cbc(Object* mode, Array<uint8_t> in, int32_t in_offset, int32_t length, Array<uint8_t> out,
                               int32_t out_offset) {
  const auto call = AesCall::of(mode_cipher.object_in(mode), in, in_offset, length, out, out_offset);
  const Array<uint8_t> chain = cbc_chain.array_in<uint8_t>(mode);
  if (!call || chain.size() != aes_block_size || length % aes_block_size != 0) return {};
  // The method reads a block of ciphertext again after it has written that block's plaintext.
  if (routine == &AesRoutines::decrypt_chained && starts_inside(call->in, call->out, aes_block_size)) return {};
  (call->routines->*routine)(call->key, chain.data(), call->in, call->out, length / aes_block_size);
  return length;
}

// The mode keeps the last block of key stream, and how much of that it has used.
inline std::optional<int32_t> aes_ctr(Object* mode, Array<uint8_t> in, int32_t in_offset, int32_t length,
                                      Array<uint8_t> out, int32_t out_offset) {
  const auto call = AesCall::of(mode_cipher.object_in(mode), in, in_offset, length, out, out_offset);
  const Array<uint8_t> counter = ctr_counter.array_in<uint8_t>(mode);
  const Array<uint8_t> key_stream = ctr_key_stream.array_in<uint8_t>(mode);
  uint32_t* used_field = ctr_used.in<uint32_t>(mode);
  if (!call || counter.size() != aes_block_size || key_stream.size() != aes_block_size || used_field == nullptr)
    return {};
  const size_t size = length;
  size_t used = *used_field;
  size_t at = 0;
  const auto use_key_stream = [&] {
    for (; at < size && used < aes_block_size; at++) call->out[at] = call->in[at] ^ key_stream[used++];
  };
  use_key_stream();
  if (const size_t blocks = (size - at) / aes_block_size; blocks != 0) {
    call->routines->apply_counter(call->key, counter.data(), call->in + at, call->out + at, blocks);
    at += blocks * aes_block_size;
  }
  if (at < size) {
    static constexpr uint8_t zeros[aes_block_size] = {};
    call->routines->apply_counter(call->key, counter.data(), zeros, key_stream.data(), 1);
    used = 0;
    use_key_stream();
  }
  *used_field = static_cast<uint32_t>(used);
  return length;
}

inline Done ghash(Array<uint8_t> bytes, int32_t offset, int32_t blocks, Array<uint64_t> state, Array<uint64_t> key) {
  const crypto::GhashRoutine routine = crypto::machine_ghash();
  if (routine == nullptr || (offset | blocks) < 0 || offset + blocks * aes_block_size > bytes.size() ||
      state.size() < 2 || key.size() < 2 || state.data() == key.data()) {
    return {};
  }
  routine(state.data(), key.data(), bytes.data() + offset, blocks);
  return done;
}

}  // namespace vm::intrinsic_body
