#pragma once

#include <cstddef>
#include <cstdint>

// The routines that need special instructions, which arch/*/crypto/ has. Each `machine_` function returns null if the
// processor lacks them, or the run may not use them.
namespace vm::crypto {

// As in checksums.hpp.
using ChecksumRoutine = uint32_t (*)(uint32_t sum, const uint8_t* bytes, size_t size);
ChecksumRoutine machine_crc32();
ChecksumRoutine machine_crc32c();
ChecksumRoutine machine_adler32();

// As in digests.hpp.
using DigestRoutine = void (*)(uint32_t* state, const uint8_t* blocks, size_t count);
DigestRoutine machine_sha1();
DigestRoutine machine_sha256();

// As in base64.hpp, but these may stop early. They return how many groups they did.
struct Base64Alphabet;
using Base64Routine = size_t (*)(const Base64Alphabet& alphabet, const uint8_t* in, uint8_t* out, size_t groups);
Base64Routine machine_base64_encoder();
Base64Routine machine_base64_decoder();

// As in poly1305.hpp, but it may stop early. It returns how many blocks it did.
using Poly1305Routine = size_t (*)(uint64_t* sum, const uint64_t* key, const uint8_t* blocks, size_t count);
Poly1305Routine machine_poly1305();

// As in limbs.hpp.
struct LimbRoutines;
const LimbRoutines* machine_limb_routines();

inline constexpr size_t aes_block_size = 16;

// An expanded key, as the JDK keeps it: big-endian words, and for decryption the last round's key comes first.
struct AesKey {
  const uint32_t* words;
  size_t rounds;
};

// AES and GHASH have no portable form, since a fast one would index tables with secrets. `count` is in blocks.
// `out` may overlap `in` if it starts no later.
struct AesRoutines {
  void (*encrypt)(AesKey key, const uint8_t* in, uint8_t* out, size_t count);
  void (*decrypt)(AesKey key, const uint8_t* in, uint8_t* out, size_t count);
  // CBC. `chain` is the block of ciphertext before the first, and becomes the last.
  void (*encrypt_chained)(AesKey key, uint8_t* chain, const uint8_t* in, uint8_t* out, size_t count);
  void (*decrypt_chained)(AesKey key, uint8_t* chain, const uint8_t* in, uint8_t* out, size_t count);
  // CTR. `counter` is a big-endian block, which advances by `count`.
  void (*apply_counter)(AesKey key, uint8_t* counter, const uint8_t* in, uint8_t* out, size_t count);
};
const AesRoutines* machine_aes();

// The state and the key are each two words, the high one first.
using GhashRoutine = void (*)(uint64_t* state, const uint64_t* key, const uint8_t* blocks, size_t count);
GhashRoutine machine_ghash();

}  // namespace vm::crypto
